#include "tool/Coverage.h"
#include "support/Files.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpu_tidy {

static Coverage::Place placeOf(ir::Location At) {
  return {At.In->Path, At.In->lineOf(At.Offset)};
}

void Coverage::add(const EntryRun &Run) {
  if (!Run.Test || Run.GaveUp)
    return;
  const Place Test = placeOf(Run.Test);
  Tests.insert(Test);
  for (const Assumption &Made : Run.Assumed) {
    // What a library's model hands to its collector is known, not guessed.
    if (Made.Why == Reason::Caller || Made.IsByModel || !Made.At)
      continue;
    const bool IsFunction =
        is_contained({Reason::UnseenCall, Reason::UnmodelledCall}, Made.Why) &&
        !Made.At->Name.empty();
    const std::string Name =
        (IsFunction ? Made.At->Name : describe(Made.Why)).str();
    BlindSpot &Spot = Spots[Name];
    Spot.Name = Name;
    Spot.IsFunction = IsFunction;
    if (IsFunction && Made.At->Kind == ir::Op::Call &&
        (*Made.At)[0].Kind == ir::Op::Function)
      Spot.WhyUnseen = (*Made.At)[0].Callee->WhyUnseen;
    Spot.Forgiven |= int64_t{1} << Made.What;
    Spot.Tests.insert(Test);
    Spot.Calls.insert(Made.At->Where && Made.At->Where.In->IsProjects
                          ? placeOf(Made.At->Where)
                          : Test);
  }
}

void Coverage::add(const Coverage &Other) {
  Tests.insert(Other.Tests.begin(), Other.Tests.end());
  for (const auto &[Name, New] : Other.Spots) {
    BlindSpot &Spot = Spots.try_emplace(Name, New).first->second;
    Spot.Forgiven |= New.Forgiven;
    Spot.WhyUnseen = std::max(Spot.WhyUnseen, New.WhyUnseen);
    Spot.Tests.insert(New.Tests.begin(), New.Tests.end());
    Spot.Calls.insert(New.Calls.begin(), New.Calls.end());
  }
}

size_t Coverage::forgiven() const {
  std::set<Place> Affected;
  for (const BlindSpot &Spot : make_second_range(Spots))
    Affected.insert(Spot.Tests.begin(), Spot.Tests.end());
  return Affected.size();
}

std::vector<const Coverage::BlindSpot *> Coverage::blindSpots() const {
  std::vector<const BlindSpot *> All;
  append_range(All, make_pointer_range(make_second_range(Spots)));
  // A user can act on a function, and a forgiven write or leak is a fault
  // unseen.
  constexpr int64_t HidesFault =
      1 << Assumption::Finished | 1 << Assumption::Released;
  const auto Weight = [](const BlindSpot *S) {
    return std::tuple(S->IsFunction, (S->Forgiven & HidesFault) != 0,
                      S->Tests.size());
  };
  sort(All, [&](const BlindSpot *A, const BlindSpot *B) {
    return std::tuple(Weight(B), A->Name) < std::tuple(Weight(A), B->Name);
  });
  return All;
}

std::vector<StringRef> Coverage::BlindSpot::assumed() const {
  std::vector<StringRef> Texts;
  for (const int What : seq_inclusive<int>(0, Assumption::Sound))
    if ((Forgiven >> What & 1) != 0)
      Texts.push_back(describe(static_cast<Assumption::Type>(What)));
  return Texts;
}

StringRef Coverage::BlindSpot::remedy() const {
  if (!IsFunction)
    return "see docs/limits.md";
  if (!WhyUnseen.empty())
    return WhyUnseen;
  return familyOf(Name) ? "it needs a row in the API table"
                        : "no source of the repository defines it; describe it "
                          "in a model (docs/models.md)";
}

void Coverage::printLine(raw_ostream &OS) const {
  OS << "gpu-tidy: " << followed() << (followed() == 1 ? " test" : " tests")
     << " followed, " << forgiven() << " with something forgiven";
  if (!Libraries.empty())
    OS << "; not covered, for want of a model: "
       << join(make_first_range(Libraries), ", ");
  OS << '\n';
}

void Coverage::printList(raw_ostream &OS) const {
  for (const auto &[Name, Files] : Libraries)
    OS << formatv("{0} has no model (files: {1})\n", Name, Files);
  for (const BlindSpot *Spot : blindSpots()) {
    const Place &First = *Spot->Calls.begin();
    OS << formatv("{0}:{1}: because of {2}, it was assumed that {3} (tests: "
                  "{4}, places: {5}); {6}\n",
                  printablePath(displayPath(First.Path)), First.Line,
                  Spot->IsFunction ? "'" + printable(Spot->Name) + "'"
                                   : Spot->Name,
                  join(Spot->assumed(), " and "), Spot->Tests.size(),
                  Spot->Calls.size(), Spot->remedy());
  }
}

// Between a worker and the command. JSON's strings hold only UTF-8, and paths
// may not be that.
static json::Array encode(const std::set<Coverage::Place> &Places) {
  json::Array All;
  for (const Coverage::Place &Each : Places)
    All.push_back(itostr(Each.Line) + " " + toHex(Each.Path));
  return All;
}

static bool decode(json::ObjectMapper &From, StringLiteral Key,
                   std::set<Coverage::Place> &Into) {
  std::vector<std::string> All;
  return From.map(Key, All) && all_of(All, [&](StringRef Each) {
           const auto [Line, Path] = Each.split(' ');
           Coverage::Place Read{fromHex(Path)};
           const bool IsValid = to_integer(Line, Read.Line);
           Into.insert(std::move(Read));
           return IsValid;
         });
}

static bool fromJSON(const json::Value &V, Coverage::BlindSpot &Spot,
                     json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("name", Spot.Name) &&
         tryGetFromHex(std::string(Spot.Name), Spot.Name) &&
         O.map("function", Spot.IsFunction) && O.map("why", Spot.WhyUnseen) &&
         O.map("forgiven", Spot.Forgiven) && decode(O, "tests", Spot.Tests) &&
         decode(O, "calls", Spot.Calls);
}

json::Value toJSON(const Coverage &C) {
  json::Array Spots;
  for (const Coverage::BlindSpot &Spot : make_second_range(C.Spots))
    Spots.push_back(json::Object{{"name", toHex(Spot.Name)},
                                 {"function", Spot.IsFunction},
                                 {"why", Spot.WhyUnseen},
                                 {"forgiven", Spot.Forgiven},
                                 {"tests", encode(Spot.Tests)},
                                 {"calls", encode(Spot.Calls)}});
  return json::Object{{"tests", encode(C.Tests)}, {"spots", std::move(Spots)}};
}

bool fromJSON(const json::Value &V, Coverage &C, json::Path P) {
  json::ObjectMapper O(V, P);
  std::vector<Coverage::BlindSpot> Spots;
  if (!O || !decode(O, "tests", C.Tests) || !O.map("spots", Spots))
    return false;
  for (const Coverage::BlindSpot &Spot : Spots)
    C.Spots[Spot.Name] = Spot;
  return true;
}

} // namespace gpu_tidy
