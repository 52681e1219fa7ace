#include "frontend/cxx/recover/HiddenBranches.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpu_tidy::cxx {

static bool isSkip(StringRef Word) {
  return is_contained({"GTEST_SKIP", "CATCH_SKIP", "SKIP"}, Word);
}

HiddenBranches::HiddenBranches(const Plan &P) : P(P) {
  if (P.Flags)
    return;
  const Features Cared = P.Options.concerns();
  for (const std::shared_ptr<const Outline> &File : P.Files) {
    for (const Branch &B : File->Branches) {
      const auto IsNeeded = [&](const Chunk &C) {
        return C.Begin < B.End && B.Begin < C.End && P.Needed.contains(&C);
      };
      const auto LeadsToCall = [&](StringRef Name) {
        // A header's other configurations are its own business, unless they
        // call the API.
        const Features Through =
            File == P.Files.front() ? P.Concerns.lookup(Name) : 0;
        return ((P.bearingOf(Name).Concerns | Through) & Cared) != 0;
      };
      // Macros that synchronise in a debug build are common, and hide nothing.
      const auto WrapsCall = [&](const Chunk &Macro) {
        return (Macro.bearing().Has & Cared & ~Synchronises) != 0 &&
               IsNeeded(Macro);
      };
      if ((any_of(B.Mentions, LeadsToCall) &&
           any_of(File->Declarations, IsNeeded)) ||
          any_of(File->Macros, WrapsCall))
        Candidates.push_back({{File.get(), &B}, {}});
      else if (any_of(B.Mentions, isSkip) &&
               any_of(File->Declarations, IsNeeded))
        Candidates.push_back({{File.get(), &B}, {}, /*Skips=*/true});
    }
  }
}

/// Whether a macro says what the compiler is doing, and not how the project is
/// configured.
static bool isCompilerState(StringRef Name) {
  return (Name.starts_with("__has_") && Name != "__has_include") ||
         is_contained({"__CUDA_ARCH__", "__HIP_DEVICE_COMPILE__",
                       "__CUDACC_RTC__", "__HIPCC_RTC__", "__cplusplus", "true",
                       "false"},
                      Name);
}

void HiddenBranches::demand(Hidden Target, DefinitionTest IsDefined,
                            Demands &Into) const {
  const auto Require = [&](StringRef Name, bool On, int64_t Value) {
    if (isCompilerState(Name))
      return;
    const auto [Switch, IsNew] = Into.Switches.try_emplace(Name, On);
    // Clang passes for an old GCC, and a build may have headers that are
    // missing here.
    if (On && (!IsDefined(Name) ||
               is_contained({"__GNUC__", "__has_include"}, Name))) {
      Switch->second = true;
      Into.Values[Name] = std::max(Into.Values[Name], Value);
    } else if (const auto Other = Alternatives.find({Name, On});
               IsNew && IsDefined(Name) && Other != Alternatives.end()) {
      Into.IsIndirect = true;
      demand(Other->second, IsDefined, Into);
      const auto &Alongside = Other->second.second->Switches;
      Into.Switches.insert(Alongside.begin(), Alongside.end());
    }
  };
  const std::vector<Branch> &All = Target.first->Branches;
  for (const Branch *Level = Target.second; Level;
       Level = Level->Parent ? &All[*Level->Parent] : nullptr) {
    for (std::optional<size_t> I = Level->Previous; I; I = All[*I].Previous)
      for (const auto &Wanted : All[*I].Wants)
        Require(Wanted.first, false, 0);
    for (const StringRef Name : Level->Shuns)
      Require(Name, false, 0);
    for (const auto &[Name, Value] : Level->Wants)
      Require(Name, true, Value);
  }
}

void HiddenBranches::studyFirstParse(ActivityTest IsActive,
                                     DefinitionTest IsDefined) {
  for (const std::shared_ptr<const Outline> &File : P.Files)
    for (const Branch &B : File->Branches)
      if (!B.Switches.empty() && !IsActive(*File, B))
        for (const auto &Switch : B.Switches)
          Alternatives.try_emplace(Switch, File.get(), &B);
  for (Candidate &C : Candidates) {
    const auto [File, B] = C.Where;
    Branch Instead;
    for (const StringRef Name : B->Shuns)
      Instead.Wants.emplace_back(Name, 1);
    demand({File, !C.Skips      ? B
                  : B->Previous ? &File->Branches[*B->Previous]
                                : &Instead},
           IsDefined, C.Needs);
  }
  std::erase_if(Candidates,
                [](const Candidate &C) { return C.Needs.Values.empty(); });
  // Definitions add up, so a change of platform must come last.
  partition(Candidates, [](const Candidate &C) { return !C.Needs.IsIndirect; });
}

/// Plans to meet \p Needs, unless that undoes an earlier choice.
bool HiddenBranches::choose(const Demands &Needs,
                            std::map<StringRef, bool> &Promised) {
  const auto Conflicts = [&](const auto &Switch) {
    const auto Earlier = Promised.find(Switch.first);
    return Earlier != Promised.end() && Earlier->second != Switch.second;
  };
  if (any_of(Needs.Switches, Conflicts))
    return false;
  for (const auto &[Name, On] : Needs.Switches) {
    Promised[Name] = On;
    if (!On)
      Defined.erase(Name);
  }
  for (const auto &[Name, Value] : Needs.Values)
    Defined[Name] = std::max(Defined[Name], Value);
  return true;
}

bool HiddenBranches::update(ActivityTest IsActive, DefinitionTest IsDefined) {
  std::erase_if(Candidates, [&](const Candidate &C) {
    return IsActive(*C.Where.first, *C.Where.second) != C.Skips;
  });
  if (std::exchange(IsFirstParse, false) && !Candidates.empty())
    studyFirstParse(IsActive, IsDefined);
  Remaining.clear();
  for (const Candidate &C : Candidates)
    Remaining.push_back(C.Where);
  // The switches that the next parse relies on.
  std::map<StringRef, bool> Promised;
  const auto Before = Defined;
  std::erase_if(Candidates,
                [&](const Candidate &C) { return choose(C.Needs, Promised); });
  return Defined != Before || !Candidates.empty();
}

std::vector<const Chunk *> HiddenBranches::unaffectedTests() const {
  if (IsFirstParse)
    return {};
  DenseSet<const Chunk *> Affected;
  for (const auto &[File, B] : Remaining)
    P.addDependants(*File, B->Begin, B->End, Affected);
  // One test may release what another leaves in a variable or a fixture.
  const Outline &Main = P.main();
  for (const Chunk &C : Main.Declarations)
    if (C.BodyEnd == 0 &&
        none_of(ArrayRef(C.Mentions).take_front(2), [](StringRef Word) {
          return is_contained(
              {"const", "constexpr", "enum", "typedef", "using"}, Word);
        }))
      P.addDependants(Main, C.Begin, C.End, Affected);
  std::vector<const Chunk *> Tests;
  for (const Chunk &C : Main.Declarations)
    if (C.Defines.empty() && !Affected.contains(&C))
      Tests.push_back(&C);
  return Tests;
}

std::string HiddenBranches::definitions() const {
  std::string Text;
  for (const auto &[Name, Value] : Defined)
    Text +=
        ("#define " + Name +
         (Value == Branch::AnyCall ? "(...) 1" : " " + itostr(Value)) + "\n")
            .str();
  return Text;
}

} // namespace gpu_tidy::cxx
