#include "Check.h"
#include <array>

using namespace llvm;

namespace gpu_tidy {

std::string named(StringRef Noun, StringRef Name) {
  return Name.empty() ? Noun.str() : (Noun + " '" + Name + "'").str();
}

ArrayRef<const Check *> allChecks() {
  static const std::array All = {
#define CHECK(Accessor) &Accessor(),
#include "Checks.def"
  };
  return All;
}

const Check *findCheck(StringRef Name) {
  const auto *Found =
      find_if(allChecks(), [&](const Check *C) { return C->Name == Name; });
  return Found == allChecks().end() ? nullptr : *Found;
}

} // namespace gpu_tidy
