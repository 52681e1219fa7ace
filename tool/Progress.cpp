#include "tool/Progress.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace gpu_tidy {

static constexpr StringLiteral WipeLine = "\r\x1b[K";

Progress::~Progress() {
  if (IsShown)
    errs() << WipeLine;
}

void Progress::update(unsigned Done, unsigned All) {
  // A quick run shows no bar at all.
  constexpr std::chrono::milliseconds Interval(100);
  if (Clock::now() - LastDrawn < Interval || Done > All || All == 0)
    return;
  LastDrawn = Clock::now();
  IsShown = true;
  constexpr size_t Width = 30;
  const size_t Filled = Width * Done / All;
  errs() << (WipeLine + "[" + std::string(Filled, '=') +
             std::string(Width - Filled, ' ') + "] " + Twine(Done) + "/" +
             Twine(All) + " files")
                .str();
}

} // namespace gpu_tidy
