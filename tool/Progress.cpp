#include "tool/Progress.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;
using namespace std::chrono_literals;

namespace gpu_tidy {

static constexpr StringLiteral WipeLine = "\r\x1b[K";

Progress::~Progress() {
  if (IsShown)
    OS << WipeLine;
}

void Progress::update(unsigned Done, unsigned All, Clock::time_point Now) {
  // A quick run shows nothing at all.
  if (Now - LastDrawn < (IsTerminal ? 100ms : 10s) || Done > All || All == 0)
    return;
  LastDrawn = Now;
  if (!IsTerminal) {
    OS << ("gpu-tidy: at file " + Twine(Done) + " of " + Twine(All) + "\n")
              .str();
    return;
  }
  IsShown = true;
  constexpr size_t Width = 30;
  const size_t Filled = Width * Done / All;
  OS << (WipeLine + "[" + std::string(Filled, '=') +
         std::string(Width - Filled, ' ') + "] " + Twine(Done) + "/" +
         Twine(All) + " files")
            .str();
}

} // namespace gpu_tidy
