/// \file
/// Suppression comments, such as `// uncapped-pool-ok: reason`.

#ifndef GPU_TIDY_MARKERS_H
#define GPU_TIDY_MARKERS_H

#include "Check.h"
#include "llvm/ADT/DenseSet.h"
#include <map>

namespace gpu_tidy {

struct Comment {
  ir::Location Where;
  llvm::StringRef Text;
  unsigned FirstLine = 0, LastLine = 0;
  /// No code shares its lines.
  bool StandsAlone = false;
};

/// A front end's knowledge of its source text.
class SourceMap {
public:
  using File = unsigned;
  struct Lines {
    File In;
    unsigned First, Last;
  };

  virtual ~SourceMap() = default;
  /// The lines of the statement at \p Where, unless it is not the project's.
  virtual std::optional<Lines> linesOf(ir::Location Where) = 0;
  /// The file's comments in order. It may give none if none holds "-ok".
  virtual std::vector<Comment> commentsIn(File F) = 0;
  virtual File mainFile() = 0;
  /// A name for the code around \p Where that outlasts edits to the file.
  virtual std::string functionAt(ir::Location /*Where*/) { return ""; }
  /// The edit that caps \p Pool with the expression \p Cap, or why there is
  /// none.
  virtual llvm::Expected<Edit> capEdit(const UncappedPool & /*Pool*/,
                                       llvm::StringRef /*Cap*/) {
    return llvm::createStringError("only C and C++ are rewritten");
  }
};

class Markers {
public:
  explicit Markers(SourceMap &Source) : Source(Source) {}

  /// Whether a comment silences \p F. If so, that comment counts as used.
  bool silence(const Finding &F);
  /// The main file's markers that have silenced nothing.
  std::vector<UnusedMarker> unused();
  bool anyInMainFile() { return !markersIn(Source.mainFile()).empty(); }

private:
  struct Marker {
    const Check *For;
    ir::Location Where;
    unsigned FirstLine, LastLine;
    /// The line after its block of comments, or 0 if it trails code.
    unsigned NextLine;
    bool Used = false;
  };

  std::vector<Marker> &markersIn(SourceMap::File F);
  bool silence(const Check &By, ir::Location Where);

  SourceMap &Source;
  std::map<SourceMap::File, std::vector<Marker>> Files;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_MARKERS_H
