/// \file
/// Lowers the module `_model`, which only models can import.

#ifndef GPU_TIDY_FRONTEND_PYTHON_LOWER_MODELINTRINSICS_H
#define GPU_TIDY_FRONTEND_PYTHON_LOWER_MODELINTRINSICS_H

#include "frontend/python/lower/Lowerer.h"

namespace gpu_tidy::python {

class ModelIntrinsics : Lowerer {
public:
  using Lowerer::Lowerer;

  /// Null if there is no such intrinsic, or it lacks arguments.
  Code call(llvm::StringRef Name, const Arguments &With);
  /// The call to `setting` that gives a class this member, if there is one.
  Syntax settingBehind(const Name &Member);
  Code getSetting(Code Name);
  Code setSetting(Code Name, Code Value, Code Default);
  /// Any setting may have been put back.
  Code restoreSomehow() { return B.unseen("restore"); }
  /// An unknown function, which may do that before the test ends.
  Code mayRestoreLater();
  /// The address of what is nonzero while the whole run is being configured.
  Code configuresRun() { return B.global(ConfiguresRun); }

private:
  Code ask(llvm::StringRef Name, const Arguments &With);
  Code act(llvm::StringRef Name, llvm::ArrayRef<Held> Values);
  Code primitive(const Api &Row, llvm::ArrayRef<Code> Values);
  Code unlessInert(const Api &Row, llvm::ArrayRef<Code> Values);
  Code allocate(const Api &Row, Code CurrentStream);
  ir::Global &addFlag();

  ir::Global &ConfiguresRun = addFlag();
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_LOWER_MODELINTRINSICS_H
