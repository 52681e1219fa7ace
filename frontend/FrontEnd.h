/// \file
/// How a run has the files of one language read.

#ifndef GPU_TIDY_FRONTEND_FRONTEND_H
#define GPU_TIDY_FRONTEND_FRONTEND_H

#include "frontend/Unit.h"
#include "frontend/UnitOptions.h"
#include "support/Repository.h"
#include "support/Workers.h"

namespace gpu_tidy {

/// The part of the command line that says how to read.
struct ReadRequest {
  /// The compile database or its folder; found if empty.
  std::string DatabasePath;
  /// The flags after "--", which take the place of a database.
  std::optional<std::vector<std::string>> CompilerFlags;
  unsigned SecondsPerFile = 0;
  bool UsesCache = true;
  bool TakesShortcuts = true;
  bool Debug = false;
};

using UnitSink = llvm::function_ref<void(Unit &)>;

/// What a run offers to a front end, for the files of one repository.
class Host {
public:
  virtual ~Host() = default;

  virtual bool isGiven(llvm::StringRef File) const = 0;
  /// Null if they cannot be read, which the run then reports.
  virtual const UnitOptions *optionsFor(llvm::StringRef File) = 0;
  /// Counts a file as scanned, and says whether it falls to this run to lower.
  virtual bool claim(llvm::StringRef File, bool Matters) = 0;
  /// Runs \p Lower in a worker, and lints each unit that it makes.
  virtual void launch(llvm::StringRef File,
                      llvm::function_ref<void(UnitSink)> Lower) = 0;
  /// Reports that \p File, or a file that it needs, cannot be read.
  virtual void refuse(llvm::StringRef File, ir::Location Where,
                      const llvm::Twine &Because,
                      llvm::StringRef Cure = "") = 0;

  /// \p File uses these GPU libraries, which have no model.
  virtual void noteUnmodelled(llvm::StringRef File,
                              llvm::ArrayRef<llvm::StringRef> Libraries) = 0;
  virtual void fail(llvm::Error Why) = 0;
  virtual void notice(const llvm::Twine &Text) = 0;
  /// For --verbose.
  virtual void trace(llvm::StringRef File, const llvm::Twine &Text) const = 0;
};

class FrontEnd {
public:
  virtual ~FrontEnd() = default;

  /// Whether it takes a file that is named, or else found in a folder.
  virtual bool takes(llvm::StringRef Path, bool IsNamed) const = 0;
  /// Lowers \p Given, and the files that depend on the named ones among them.
  virtual void read(Repository &Project, llvm::ArrayRef<llvm::StringRef> Given,
                    Host &Run) = 0;
};

namespace cxx {
std::unique_ptr<FrontEnd> makeFrontEnd(const ReadRequest &Request,
                                       Workers &Pool);
} // namespace cxx
namespace python {
std::unique_ptr<FrontEnd> makeFrontEnd(const ReadRequest &Request);
} // namespace python

} // namespace gpu_tidy

#endif // GPU_TIDY_FRONTEND_FRONTEND_H
