/// \file
/// Runs the machine's programs, and never those of a tree that is being linted.

#ifndef GPU_TIDY_SUPPORT_PROGRAMS_H
#define GPU_TIDY_SUPPORT_PROGRAMS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace gpu_tidy {

/// Takes the relative folders, and those in \p Root, off this process's PATH.
void distrustProgramsIn(llvm::StringRef Root);

/// The standard output of a program that is given \p Input. An error's text is
/// the first line that the program complained with.
llvm::Expected<std::string> outputOf(llvm::ArrayRef<std::string> Command,
                                     unsigned CpuSeconds,
                                     llvm::StringRef Input = "");

} // namespace gpu_tidy

#endif // GPU_TIDY_SUPPORT_PROGRAMS_H
