/// \file
/// Suppression comments, such as `// uncapped-pool-ok: reason`.

#ifndef GPU_TIDY_CHECKS_MARKERS_H
#define GPU_TIDY_CHECKS_MARKERS_H

#include "checks/Check.h"
#include <map>

namespace gpu_tidy {

class Markers {
public:
  struct Marker {
    const Check *For;
    ir::Location Where;
    unsigned FirstLine, LastLine;
    /// The line after its block of comments, or 0 if it trails code.
    unsigned NextLine;
    bool Used = false;
  };

  explicit Markers(Unit &Source) : Source(Source) {}

  /// Whether a comment silences \p F. If so, that comment counts as used.
  bool silence(const Finding &F);
  llvm::ArrayRef<Marker> inMainFile() {
    if (!Source.Main)
      return {};
    return markersIn(*Source.Main);
  }

private:
  std::vector<Marker> &markersIn(const SourceText &File);
  bool silence(const Check &By, ir::Location Where);

  Unit &Source;
  std::map<const SourceText *, std::vector<Marker>> Files;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_CHECKS_MARKERS_H
