#include "frontend/cxx/lower/Locator.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

std::string realPathOf(FileID File, const SourceManager &Sources) {
  const OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  SmallString<128> Real;
  if (!Entry || sys::fs::real_path(Entry->getName(), Real))
    return Entry ? Entry->getName().str() : "";
  return std::string(Real);
}

// An API's name is often a macro of a system header, where clang-tidy would
// drop the finding, and the expansion location can be the wrong line.
ir::Location Locator::locate(SourceLocation Point, const ir::Location &Around) {
  if (Point.isInvalid())
    return Around;
  Point = Sources.getFileLoc(Point);
  const auto [File, Offset] = Sources.getDecomposedLoc(Point);
  const SourceText *&In = ByFile[File];
  if (!In) {
    const std::optional<StringRef> Original =
        OriginalText ? OriginalText(File) : std::nullopt;
    In = &Texts.emplace_back(realPathOf(File, Sources),
                             Original ? *Original : Sources.getBufferData(File),
                             !IsOfModel && !Sources.isInSystemHeader(Point),
                             IsLinked && IsLinked(File));
    Files[In] = File;
  }
  return In == Around.In ? ir::Location{In, Offset, Around.StatementBegin,
                                        Around.StatementEnd}
                         : ir::Location{In, Offset};
}

ir::Location Locator::locate(SourceLocation Point, SourceRange Statement) {
  ir::Location Where = locate(Point);
  // A statement inside a macro's argument keeps its own lines.
  SourceLocation Last = Statement.getEnd();
  while (Last.isMacroID())
    Last = Sources.isMacroArgExpansion(Last)
               ? Sources.getImmediateSpellingLoc(Last)
               : Sources.getImmediateExpansionRange(Last).getEnd();
  const ir::Location Begin = locate(Statement.getBegin()), End = locate(Last);
  if (Begin.In == Where.In && End.In == Where.In) {
    Where.StatementBegin = Begin.Offset;
    Where.StatementEnd = End.Offset;
  }
  return Where;
}

SourceLocation Locator::decode(const ir::Location &Where) const {
  assert(Files.contains(Where.In) && "it is not from this parse");
  return Sources.getComposedLoc(Files.lookup(Where.In), Where.Offset);
}

} // namespace gpu_tidy::cxx
