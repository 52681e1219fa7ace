/// \file
/// Decides from outlines whether a file needs parsing, and which parts of it.

#ifndef GPU_TIDY_FRONTEND_CXX_SCAN_PLAN_H
#define GPU_TIDY_FRONTEND_CXX_SCAN_PLAN_H

#include "frontend/UnitOptions.h"
#include "frontend/cxx/flags/Flags.h"
#include "frontend/cxx/scan/Outline.h"
#include "support/Repository.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include <map>

namespace gpu_tidy::cxx {

struct Plan {
  /// The main file, then the project's headers that it may include.
  std::vector<std::shared_ptr<const Outline>> Files;
  std::optional<CompileFlags> Flags;
  UnitOptions Options;

  /// What to read for includes that Clang would not find, or should not.
  std::map<std::string, std::string> QuotedIncludes, AngledIncludes,
      StandInIncludes, ReplacedFiles;
  /// The stand-ins that its includes name.
  llvm::StringSet<> StandIns;

  /// Whether an enabled check can fire.
  bool Matters = false;
  /// The declarations whose function bodies can bear on a finding.
  llvm::DenseSet<const Chunk *> Needed;
  /// Those and the others that must be there, with or without their bodies.
  llvm::DenseSet<const Chunk *> Declared;
  /// The concerns of the calls that each declared name can lead to.
  llvm::StringMap<Features> Concerns;
  /// The declarations that mention something of a named header, at any remove.
  llvm::DenseSet<const Chunk *> DependOnNamed;
  /// Whether an enabled check can fire in one of those.
  bool NamedMatter = false;

  const Outline &main() const { return *Files.front(); }
  /// Whether the main file has code that can bear on an includer's findings.
  bool offersGpuCode() const;
  /// Whether what matters in the main file uses GPU code in \p Header.
  bool uses(llvm::StringRef Header) const;
};

/// Fills in what matters and what is needed, given the files.
void findWhatMatters(Plan &P, const llvm::StringSet<> &Named);

/// Finds the headers of each file, reading each of them once.
class Planner {
public:
  using SystemLookup = std::function<bool(llvm::StringRef)>;

  /// \p IsSystemHeader says whether the compiler finds an include by itself.
  Planner(Repository &Project, SystemLookup IsSystemHeader)
      : Project(Project), IsSystemHeader(std::move(IsSystemHeader)) {}

  llvm::Expected<Plan> plan(llvm::StringRef Path,
                            std::optional<CompileFlags> Flags,
                            UnitOptions Options);
  /// The sources that may include one of \p Headers, going by file names alone.
  std::vector<llvm::StringRef>
  possibleIncluders(llvm::ArrayRef<llvm::StringRef> Headers);

private:
  llvm::Expected<std::shared_ptr<const Outline>> read(llvm::StringRef Path);
  std::optional<std::string> realFile(const llvm::Twine &Path);
  std::optional<std::string> resolve(Plan &Into, const Include &Directive,
                                     llvm::StringRef Includer);

  Repository &Project;
  SystemLookup IsSystemHeader;
  llvm::StringMap<std::shared_ptr<const Outline>> Headers;
  llvm::StringMap<std::optional<std::string>> RealFiles;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_SCAN_PLAN_H
