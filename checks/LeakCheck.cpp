#include "LeakCheck.h"

using namespace llvm;

namespace gpu_tidy {

static Features concernsOf(ArrayRef<LeakCheck::Wording> Covered) {
  Resources Kinds = 0;
  for (const LeakCheck::Wording &W : Covered)
    Kinds |= bitOf(W.Kind);
  return featuresOf(Kinds);
}

LeakCheck::LeakCheck(StringRef Name, ArrayRef<Wording> Covered,
                     bool OnByDefault)
    : Check(Name, concernsOf(Covered), OnByDefault), Covered(Covered) {}

/// The function that undoes the acquiring one.
static StringRef releaserOf(const Leak &L) {
  const StringRef Acquirer = L.By->Name;
  const auto Likeness = [&](const Api &A) {
    const StringRef Name = A.Name;
    if (A.From != L.By->From || !(A.releases() & bitOf(L.Kind)))
      return std::tuple(false, false, false);
    const auto Agree = [&](StringRef Word) {
      return Name.contains(Word) == Acquirer.contains(Word);
    };
    return std::tuple(true, Agree("Green") && Agree("Exp") && Agree("USM"),
                      A.Does != Effect::SetContext);
  };
  return max_element(allApis(),
                     [&](const Api &Left, const Api &Right) {
                       return Likeness(Left) < Likeness(Right);
                     })
      ->Name;
}

static std::pair<StringRef, StringRef> verbsFor(WayOut How) {
  switch (How) {
  case WayOut::End:
    return {"ends", "ends"};
  case WayOut::Return:
    return {"returns early", "returns"};
  case WayOut::Skip:
    return {"is skipped", "is skipped"};
  case WayOut::Failure:
    return {"fails", "can fail and leave"};
  }
  llvm_unreachable("unknown way out");
}

void LeakCheck::report(const Evidence &Known,
                       std::vector<Finding> &Into) const {
  for (const Leak &L : Known.Found.Leaks) {
    const auto Words =
        find_if(Covered, [&](const Wording &W) { return W.Kind == L.Kind; });
    if (Words == Covered.end() ||
        (L.OnlyOnFailure && !Known.Options.isStrict(*this)))
      continue;
    // Access and devices are described, where handles are named.
    const bool IsDescribed = StringRef(L.Name).contains(' ');
    const std::string What = IsDescribed ? (Words->Noun + " " + L.Name).str()
                                         : named(Words->Noun, L.Name);
    const StringRef Scope = L.InTest ? "the test " : "the function ";
    const auto [When, Here] = verbsFor(L.How);
    warn(Into, L.Acquired->Where, L.Name,
         StringRef(What).ltrim() + " is " + Words->State + " when " + Scope +
             When)
        .through(L.Through)
        .note(L.Exit, Scope + Here + " here")
        .remedy("undo this with '" + releaserOf(L) +
                "' on every way out, best in a destructor or a teardown");
  }
}

} // namespace gpu_tidy
