/// \file
/// Finds the headers and the helpers of each file, reading each of them once.

#ifndef GPU_TIDY_FRONTEND_CXX_SCAN_PLANNER_H
#define GPU_TIDY_FRONTEND_CXX_SCAN_PLANNER_H

#include "frontend/cxx/scan/Helpers.h"
#include "support/Repository.h"

namespace gpu_tidy::cxx {

class Planner {
public:
  using SystemLookup = std::function<bool(llvm::StringRef)>;

  /// \p IsSystemHeader says whether the compiler finds an include by itself.
  Planner(Repository &Project, const Cache &Kept, SystemLookup IsSystemHeader)
      : Others(*this, Project, Kept), Project(Project),
        IsSystemHeader(std::move(IsSystemHeader)) {}

  llvm::Expected<Plan> plan(llvm::StringRef Path,
                            std::optional<CompileFlags> Flags,
                            UnitOptions Options, bool IsAlwaysParsed);
  /// The sources that may include one of \p Headers, going by file names alone.
  std::vector<llvm::StringRef>
  possibleIncluders(llvm::ArrayRef<llvm::StringRef> Headers);

  /// Outlines and indexes a file for the rest of the run.
  llvm::Expected<std::shared_ptr<const Outline>> keep(llvm::StringRef Path);
  /// Adds the headers that the files of \p P include, from number \p First on.
  llvm::Error addHeaders(Plan &P, size_t First, Sight &Seen);

  Index Defined;
  Helpers Others;

private:
  std::optional<std::string> realFile(const llvm::Twine &Path);
  std::optional<std::string> resolve(Inclusion &Into, const CompileFlags *Flags,
                                     llvm::StringRef Includer);
  llvm::Expected<Inclusions> resolveAll(const Outline &Includer,
                                        const CompileFlags *Flags);
  void findLibraryHeaders(Plan &P);

  Repository &Project;
  SystemLookup IsSystemHeader;
  llvm::StringMap<std::shared_ptr<const Outline>> Headers;
  llvm::StringMap<std::optional<std::string>> RealFiles;
  /// For each choice of models, and each list of include folders.
  std::map<const Model *,
           llvm::StringMap<llvm::DenseMap<const Outline *, Inclusions>>>
      Resolved;
  /// For each TestPaths.
  llvm::StringMap<llvm::DenseMap<const Outline *, bool>> TestHeaders;
  /// By the included file's name. Filled at the first need.
  llvm::StringMap<llvm::SmallVector<llvm::StringRef>> Includers;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_SCAN_PLANNER_H
