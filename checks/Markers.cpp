#include "checks/Markers.h"

using namespace llvm;

namespace gpu_tidy {

std::vector<Markers::Marker> &Markers::markersIn(const SourceText &File) {
  const auto [Slot, IsNew] = Files.try_emplace(&File);
  if (!IsNew || !File.Text.contains("-ok"))
    return Slot->second;
  const std::vector<Comment> Comments = Source.commentsIn(File);
  // From the bottom, so that each comment knows where its block ends.
  unsigned BlockStart = 0, BlockEnd = 0;
  for (const Comment &C : reverse(Comments)) {
    const unsigned FirstLine = File.lineOf(C.Offset);
    if (C.StandsAlone) {
      if (BlockStart > C.LastLine + 1 || BlockStart == 0)
        BlockEnd = C.LastLine;
      BlockStart = FirstLine;
    }
    if (C.Text.contains("-ok"))
      for (const Check *For : allChecks())
        if (holdsWord(C.Text, For->marker(), isAlnum))
          Slot->second.push_back({For,
                                  {&File, C.Offset},
                                  FirstLine,
                                  C.LastLine,
                                  C.StandsAlone ? BlockEnd + 1 : 0});
  }
  return Slot->second;
}

/// The first and last line of the statement at \p Where.
static std::pair<unsigned, unsigned> linesOf(ir::Location Where) {
  const unsigned Line = Where.In->lineOf(Where.Offset);
  const unsigned First = Where.In->lineOf(Where.StatementBegin);
  const unsigned Last = Where.In->lineOf(Where.StatementEnd);
  return First <= Line && Line <= Last ? std::pair(First, Last)
                                       : std::pair(Line, Line);
}

bool Markers::silence(const Check &By, ir::Location Where) {
  if (!Where || !Where.In->IsProjects)
    return false;
  const auto [First, Last] = linesOf(Where);
  bool Silenced = false;
  std::vector<Marker> &BottomFirst = markersIn(*Where.In);
  for (auto M = partition_point(
           BottomFirst,
           [&](const Marker &Each) { return Each.FirstLine > Last; });
       M != BottomFirst.end() && (M->NextLine == First || M->LastLine >= First);
       ++M)
    if (M->For == &By)
      Silenced = M->Used = true;
  return Silenced;
}

bool Markers::silence(const Finding &F) {
  const bool AtNote = !F.Notes.empty() && silence(*F.By, F.Notes.front().Where);
  return silence(*F.By, F.Where) || AtNote;
}

} // namespace gpu_tidy
