#include "Markers.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpu_tidy {

static bool holds(StringRef Text, StringRef Marker) {
  for (size_t At = Text.find(Marker); At != StringRef::npos;
       At = Text.find(Marker, At + 1)) {
    const StringRef After = Text.substr(At + Marker.size());
    if ((At == 0 || !isAlnum(Text[At - 1])) &&
        (After.empty() || !isAlnum(After.front())))
      return true;
  }
  return false;
}

std::vector<Markers::Marker> &Markers::markersIn(SourceMap::File F) {
  const auto [Slot, IsNew] = Files.try_emplace(F);
  if (!IsNew)
    return Slot->second;
  const std::vector<Comment> Comments = Source.commentsIn(F);
  // From the bottom, so that each comment knows where its block ends.
  unsigned BlockStart = 0, BlockEnd = 0;
  for (const Comment &C : reverse(Comments)) {
    if (C.StandsAlone) {
      if (BlockStart > C.LastLine + 1 || BlockStart == 0)
        BlockEnd = C.LastLine;
      BlockStart = C.FirstLine;
    }
    if (C.Text.contains("-ok"))
      for (const Check *For : allChecks())
        if (holds(C.Text, For->marker()))
          Slot->second.push_back({For, C.Where, C.FirstLine, C.LastLine,
                                  C.StandsAlone ? BlockEnd + 1 : 0});
  }
  return Slot->second;
}

bool Markers::silence(const Check &By, ir::Location Where) {
  const std::optional<SourceMap::Lines> Statement = Source.linesOf(Where);
  bool Silenced = false;
  if (Statement)
    for (Marker &M : markersIn(Statement->In))
      if (M.For == &By &&
          (M.NextLine == Statement->First ||
           (M.FirstLine <= Statement->Last && M.LastLine >= Statement->First)))
        Silenced = M.Used = true;
  return Silenced;
}

bool Markers::silence(const Finding &F) {
  const bool AtNote = !F.Notes.empty() && silence(*F.By, F.Notes.front().Where);
  return silence(*F.By, F.Where) || AtNote;
}

std::vector<UnusedMarker> Markers::unused() {
  std::vector<UnusedMarker> Found;
  for (const Marker &M : markersIn(Source.mainFile()))
    if (!M.Used && M.For != &unusedSuppressionCheck())
      Found.push_back({M.Where, M.For->Name});
  return Found;
}

} // namespace gpu_tidy
