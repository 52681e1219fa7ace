/// \file
/// Declares, on first use, the names whose headers are missing.
///
/// One undeclared type makes Clang reject the function or class that names it,
/// and any template that it occurs in. So an unknown type becomes a class that
/// converts to and from anything, and an unknown name of a GPU API becomes a
/// function, a constant or a type, going by the tokens around it.

#ifndef GPU_TIDY_TOOL_MISSINGDECLARATIONS_H
#define GPU_TIDY_TOOL_MISSINGDECLARATIONS_H

namespace clang {
class Sema;
} // namespace clang

namespace gpu_tidy {

void declareMissingNames(clang::Sema &S);

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_MISSINGDECLARATIONS_H
