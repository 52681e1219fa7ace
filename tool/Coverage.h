/// \file
/// What a run followed, and what it could not see.

#ifndef GPU_TIDY_TOOL_COVERAGE_H
#define GPU_TIDY_TOOL_COVERAGE_H

#include "analysis/gpu/Analysis.h"
#include "llvm/Support/JSON.h"
#include <map>
#include <set>

namespace gpu_tidy {

class Coverage {
public:
  struct Place {
    /// Absolute.
    std::string Path;
    int64_t Line = 0;
    auto operator<=>(const Place &) const = default;
  };
  /// A function, or a kind of code, on whose account something was forgiven.
  struct BlindSpot {
    std::string Name;
    bool IsFunction = false;
    std::string WhyUnseen;
    /// One bit for each Assumption::Type.
    int64_t Forgiven = 0;
    std::set<Place> Tests, Calls;

    std::vector<llvm::StringRef> assumed() const;
    llvm::StringRef remedy() const;
  };

  void add(const EntryRun &Run);
  void add(const Coverage &Other);
  void addLibrary(llvm::StringRef Name) { ++Libraries[Name.str()]; }

  size_t followed() const { return Tests.size(); }
  size_t forgiven() const;
  /// The most important first.
  std::vector<const BlindSpot *> blindSpots() const;
  /// The GPU libraries that have no model, and how many files use each.
  const std::map<std::string, unsigned> &libraries() const { return Libraries; }

  void printLine(llvm::raw_ostream &OS) const;
  void printList(llvm::raw_ostream &OS) const;

  friend llvm::json::Value toJSON(const Coverage &C);
  friend bool fromJSON(const llvm::json::Value &V, Coverage &C,
                       llvm::json::Path P);

private:
  std::set<Place> Tests;
  std::map<std::string, BlindSpot> Spots;
  std::map<std::string, unsigned> Libraries;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_COVERAGE_H
