/// \file
/// Turns a project's compile command into flags that are safe for Clang.

#ifndef GPU_TIDY_FRONTEND_CXX_FLAGS_FLAGS_H
#define GPU_TIDY_FRONTEND_CXX_FLAGS_FLAGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace gpu_tidy::cxx {

enum class Language : uint8_t { C, Cxx, Cuda, Hip };

Language languageOf(llvm::StringRef Path);

/// All that is kept of a compile command. Every path in it is absolute.
struct CompileFlags {
  /// Where it came from, for --verbose.
  std::string Source;
  Language In = Language::Cxx;
  /// The toolkit that CUDA or HIP code is compiled with; empty if it is absent.
  std::string Toolkit;
  /// For Clang's driver: search paths, macros and dialect.
  std::vector<std::string> Arguments;
  std::vector<std::string> ForcedIncludes;
  /// Where the project's own headers are looked for.
  std::vector<std::string> IncludeFolders;
  std::vector<std::string> SystemFolders;
  /// Each as NAME or NAME=VALUE.
  std::vector<std::string> Definitions;

  /// The driver's arguments that select the language and the toolkit.
  std::vector<std::string> languageArguments() const;
};

/// Translates a command, compiler first, by allow-list. Nothing that loads a
/// plugin, runs a program or writes a file gets through.
llvm::Expected<CompileFlags> translate(llvm::ArrayRef<std::string> Command,
                                       llvm::StringRef Directory,
                                       llvm::StringRef File);
/// The same for flags that may come without their compiler.
llvm::Expected<CompileFlags> translateFlags(llvm::ArrayRef<std::string> Flags,
                                            llvm::StringRef Directory,
                                            llvm::StringRef File);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_FLAGS_FLAGS_H
