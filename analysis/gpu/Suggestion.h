/// \file
/// What the name of a function that is not visible suggests that it does.

#ifndef GPU_TIDY_ANALYSIS_GPU_SUGGESTION_H
#define GPU_TIDY_ANALYSIS_GPU_SUGGESTION_H

#include "llvm/ADT/StringRef.h"

namespace gpu_tidy {

struct Suggestion {
  /// Only whole words count. With no name, it may do all but reset.
  static Suggestion of(llvm::StringRef Name);

  bool Waits = false;
  bool Resets = false;
  bool EnablesAccess = false;
  bool DisablesAccess = false;
  bool SelectsDevice = false;
  /// It frees or keeps what it is given.
  bool Owns = false;
  /// It puts back a setting, a registration or a capture.
  bool Undoes = false;
  /// It gives the same stream each time.
  bool GivesUsualStream = false;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_SUGGESTION_H
