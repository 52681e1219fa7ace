/// \file
/// A project's compile_commands.json.

#ifndef GPU_TIDY_FRONTEND_CXX_FLAGS_DATABASE_H
#define GPU_TIDY_FRONTEND_CXX_FLAGS_DATABASE_H

#include "frontend/cxx/flags/Flags.h"
#include <map>

namespace gpu_tidy::cxx {

class Database {
public:
  /// Reads the database at \p Path, or in that folder.
  static llvm::Expected<Database> load(llvm::StringRef Path);
  /// \p Named, or else that in one of the usual build folders under \p Root.
  static std::optional<std::string> discover(llvm::StringRef Named,
                                             llvm::StringRef Root);
  static bool isDatabase(llvm::StringRef Text);

  /// The flags of the file's first entry, if it has one.
  llvm::Expected<std::optional<CompileFlags>>
  flagsFor(llvm::StringRef RealPath) const;
  /// The translated commands, for stock clang-tidy. \p Extra goes into those
  /// for CUDA.
  llvm::Expected<std::string>
  translated(llvm::ArrayRef<std::string> Extra) const;
  bool lists(llvm::StringRef RealPath) const {
    return Entries.contains(RealPath);
  }
  llvm::StringRef path() const { return Path; }

private:
  struct Entry {
    std::string Directory;
    std::vector<std::string> Command;
  };

  std::string Path;
  std::map<std::string, Entry, std::less<>> Entries;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_FLAGS_DATABASE_H
