/// \file
/// What precompiling a prelude and parsing a file have in common.

#ifndef GPU_TIDY_FRONTEND_CXX_PARSE_COMPILER_H
#define GPU_TIDY_FRONTEND_CXX_PARSE_COMPILER_H

#include "frontend/cxx/parse/Toolchains.h"
#include "clang/Frontend/CompilerInstance.h"

namespace gpu_tidy::cxx {

constexpr llvm::StringLiteral PreludePath = "/gpu-tidy/prelude.h";
constexpr llvm::StringLiteral PrecompiledPath = "/gpu-tidy/prelude.pch";

/// A copy of the toolchain's invocation, to compile \p Input.
std::shared_ptr<clang::CompilerInvocation> invocationFor(const Toolchain &T,
                                                         llvm::StringRef Input);

using VirtualFiles = std::vector<std::pair<std::string, llvm::StringRef>>;

/// \p Base with these files laid over it. Their contents are not copied.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withFiles(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Base,
          const VirtualFiles &Files);

/// Runs \p Action, carrying on past every error and missing include.
void compile(std::shared_ptr<clang::CompilerInvocation> Invocation,
             llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
             clang::DiagnosticConsumer &Diagnostics,
             clang::FrontendAction &Action);

/// Treats each include that is not found as empty, and adds it to \p Missing.
void skipMissingIncludes(clang::Preprocessor &PP,
                         std::vector<std::string> &Missing);

/// Writes the toolchain's prelude, precompiled, as a cache entry.
void precompilePrelude(const Toolchain &T, llvm::raw_ostream &OS);

/// Whether the body of \p Function, in a system header, can be left unparsed.
bool canSkipLibraryBody(const clang::Decl &Function);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_PARSE_COMPILER_H
