/// \file
/// What is known about the names in other people's packages. A path is a name
/// with its modules, such as "cuda.bindings.driver.cuCtxCreate".

#ifndef GPU_TIDY_FRONTEND_PYTHON_NAMES_H
#define GPU_TIDY_FRONTEND_PYTHON_NAMES_H

#include "analysis/gpu/Api.h"

namespace gpu_tidy::python {

/// Whether \p Path is the module \p Package, or lies in it.
bool isWithin(llvm::StringRef Path, llvm::StringRef Package);
bool isWithinAny(llvm::StringRef Path, llvm::ArrayRef<llvm::StringRef> Any);
llvm::StringRef lastPart(llvm::StringRef Path);
/// Whether it lies in cuda.bindings or cuda.core, under any of their names.
bool isCuda(llvm::StringRef Path);

/// A function of cuda.bindings.
struct BoundFunction {
  /// Null if it is not modelled.
  const Api *Row = nullptr;
  /// It returns bare results and raises on failure, as the v2 layer does.
  bool Raises = false;
  /// Those of `_model` cannot, which spares a model their error paths.
  bool CanFail = true;
};
std::optional<BoundFunction> findBoundFunction(llvm::StringRef Path);
/// Whether the function gives a handle that another process can open.
bool isExport(llvm::StringRef Name);
/// Whether the bindings return this parameter, where C takes a pointer.
bool isOutput(const ApiParameter &P);
/// The part that the bindings' parameter of this name plays, if it tells.
Role roleOfKeyword(llvm::StringRef Keyword);

/// The value of an enumerator or flag, where the model depends on it.
std::optional<int64_t> valueOfConstant(llvm::StringRef Path);
/// The name under which the model knows a field of the GPU APIs.
llvm::StringRef modelFieldName(llvm::StringRef Name);

bool isPoolOptions(llvm::StringRef Name);
bool isPoolProperties(llvm::StringRef Name);
/// The names that are taken for CUDA's even when their origin is not visible.
bool isPoolName(llvm::StringRef Name);
/// What mentioning a name may bring, if it is a modelled one. The names of
/// cuda.core and the v2 layer count only with \p PlainWords.
std::optional<Features> featuresOfName(llvm::StringRef Name, bool PlainWords);

/// Whether a function neither keeps its arguments nor touches a GPU.
bool isHarmless(llvm::StringRef Path);
/// The same, for a method of an object that is not known.
bool isHarmlessMethod(llvm::StringRef Name);
/// Of those, one that gives another view of an array, and one that reads it.
bool isViewMethod(llvm::StringRef Name);
bool isReadingMethod(llvm::StringRef Name);

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_NAMES_H
