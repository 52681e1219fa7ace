/// \file
/// Declares, on first use, the names whose headers are missing.
///
/// One undeclared type makes Clang reject the function or class that names it,
/// and any template that it occurs in. So an unknown type becomes a class that
/// converts to and from anything, an unknown value becomes a variable of that
/// class, and an unknown name of a GPU API becomes a function or a constant.
/// Which it is goes by the text around it.

#ifndef GPU_TIDY_FRONTEND_CXX_RECOVER_MISSINGDECLARATIONS_H
#define GPU_TIDY_FRONTEND_CXX_RECOVER_MISSINGDECLARATIONS_H

namespace clang {
class Sema;
} // namespace clang

namespace gpu_tidy::cxx {

void declareMissingNames(clang::Sema &S);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_RECOVER_MISSINGDECLARATIONS_H
