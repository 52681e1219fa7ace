/// \file
/// What a front end makes of one file: its code in the IR, and answers about
/// its text.

#ifndef GPU_TIDY_FRONTEND_UNIT_H
#define GPU_TIDY_FRONTEND_UNIT_H

#include "analysis/gpu/Api.h"
#include "llvm/Support/Error.h"

namespace gpu_tidy {

struct Note {
  ir::Location Where;
  std::string Text;
};

/// Code that could not be lowered.
struct Gap {
  ir::Location Where;
  std::string Text;
  /// What stood in the way, and how to remove it.
  Note Cause = {};
  std::string Cure = {};
  /// The features of the call that was lost, or none if anything may have been.
  Features Concerns = 0;
  /// Those of the code around it.
  Features Around = 0;
  /// If set, Around is that of the entries which run this function.
  const ir::Function *Within = nullptr;
};

struct Comment {
  uint32_t Offset = 0;
  llvm::StringRef Text;
  /// The last line that it covers.
  unsigned LastLine = 0;
  /// No code shares its lines.
  bool StandsAlone = false;
};

/// A remedy: give a limit to an object of a Descriptor's.
struct SetLimit {
  /// Where the object was made, and the last statement to blank it.
  ir::Location Made, Cleared;
  llvm::StringRef Value;
};

/// Replaces some bytes of one line.
struct Edit {
  ir::Location Where;
  unsigned Length = 0;
  std::string Text;
};

class Unit {
public:
  virtual ~Unit() = default;

  virtual std::vector<Comment> commentsIn(const SourceText &) { return {}; }
  /// A name for the code around a place that outlasts edits to the file.
  virtual std::string functionAt(ir::Location) { return ""; }
  /// An error's text says why there is no edit, and follows the word "because".
  virtual llvm::Expected<Edit> render(const SetLimit &) {
    return llvm::createStringError("only C and C++ are rewritten");
  }

  ir::Module Code;
  /// Null if nothing could be read.
  const SourceText *Main = nullptr;
  std::vector<Gap> Gaps;
  /// False if its words show that no check can fire, so that nothing is lost
  /// where the analysis gives up.
  bool Matters = true;
  /// Whether the code at a place depends on a file that the user named.
  std::function<bool(ir::Location)> DependsOnNamed = [](ir::Location) {
    return false;
  };
};

} // namespace gpu_tidy

#endif // GPU_TIDY_FRONTEND_UNIT_H
