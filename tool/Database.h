/// \file
/// A project's compile_commands.json.

#ifndef GPU_TIDY_TOOL_DATABASE_H
#define GPU_TIDY_TOOL_DATABASE_H

#include "Flags.h"
#include <map>

namespace gpu_tidy {

class Database {
public:
  /// Reads the database at \p Path, or in that folder.
  static llvm::Expected<Database> load(llvm::StringRef Path);
  /// The database in one of the usual build folders under \p Root, if any.
  static std::optional<std::string> discover(llvm::StringRef Root);

  /// The flags of the file's first entry, if it has one.
  llvm::Expected<std::optional<CompileFlags>>
  flagsFor(llvm::StringRef RealPath) const;
  /// Writes the translated commands, for stock clang-tidy. \p Extra goes into
  /// those for CUDA.
  llvm::Error exportTo(llvm::StringRef Output,
                       llvm::ArrayRef<std::string> Extra) const;

private:
  struct Entry {
    std::string Directory;
    std::vector<std::string> Command;
  };

  std::string Path;
  std::map<std::string, Entry, std::less<>> Entries;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_DATABASE_H
