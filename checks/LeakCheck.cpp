#include "checks/LeakCheck.h"
#include "checks/Wording.h"
#include "support/Files.h"

using namespace llvm;

namespace gpu_tidy {

/// What library code may leave for its caller.
static constexpr Resources SharedState =
    bitOf(Resource::PrimaryContext) | bitOf(Resource::ContextPush) |
    bitOf(Resource::PeerAccess) | bitOf(Resource::PoolGrant) |
    bitOf(Resource::CurrentDevice) | bitOf(Resource::Capture) |
    bitOf(Resource::Registration) | bitOf(Resource::Setting);

namespace {

class LeakDetector final : public Detector {
public:
  LeakDetector(const Check &By, ArrayRef<LeakCheck::Wording> Covered)
      : Detector(By), Covered(Covered) {}
  void exited(Gpu &G, const Ending &Entry) override;

private:
  struct Leak {
    const Debt &Owing;
    const LeakCheck::Wording &Words;
    const Ending &Entry;
    /// No path on which the test passes leaks it.
    bool OnlyOnFailure;
  };

  void addWaysOut(Gpu &G, const Leak &L);
  void add(const Leak &L, WayOut How, ir::Location Exit);

  ArrayRef<LeakCheck::Wording> Covered;
};

} // namespace

/// Whether a function that a header defines makes the call.
static bool isMadeInHeader(const Site &Call) {
  const ir::Node *Outer = Call.Caller ? Call.Caller->At : nullptr;
  return Outer && Outer->Kind == ir::Op::Call &&
         (*Outer)[0].Kind == ir::Op::Function && (*Outer)[0].Callee->InHeader;
}

static bool isLeftForOthers(const Debt &D, const Ending &Entry) {
  if (D.Collection == Debt::Collected)
    return true;
  // What a module makes is for its tests to use.
  if (Entry.Kind == ir::EntryKind::Import)
    return D.Kind != Resource::Setting;
  if ((Entry.ReleasedByClass | Entry.ReleasedByLostCalls) & bitOf(D.Kind))
    return true;
  // A test that returns its verdict may be failing where it leaves these.
  if (Entry.Entry.ReturnsValue && featuresOf(bitOf(D.Kind)) == ChangesState)
    return true;
  return Entry.Kind != ir::EntryKind::Test &&
         ((SharedState & bitOf(D.Kind)) || D.By->Does == Effect::Retain ||
          isMadeInHeader(*D.At));
}

/// Only the end of the process follows, or callers that are not in sight.
static bool isExempt(const Ending &Entry) {
  return Entry.Kind == ir::EntryKind::Main ||
         (Entry.Kind == ir::EntryKind::Library && Entry.Entry.InHeader);
}

void LeakDetector::exited(Gpu &G, const Ending &Entry) {
  if (isExempt(Entry))
    return;
  const Paths &P = G.P;
  DenseSet<std::pair<const ir::Node *, Resource>> Seen;
  for (const Ledger::Id Which : G.Debts.unsettled()) {
    const Debt &D = G.Debts[Which];
    const auto *Words =
        find_if(Covered, [&](const auto &W) { return W.Kind == D.Kind; });
    if (Words == Covered.end() || Seen.contains({ownCall(*D.At).At, D.Kind}) ||
        isLeftForOthers(D, Entry))
      continue;
    if (P.passes(D.Owed, P.now())) {
      Seen.insert({ownCall(*D.At).At, D.Kind});
      addWaysOut(G, {D, *Words, Entry, /*OnlyOnFailure=*/false});
      // What is acquired only on the way to a failure was meant to be refused.
    } else if (G.Run.How.Strict && P.survives(D.Owed) &&
               P.passes(D.Taken, P.now())) {
      addWaysOut(G, {D, *Words, Entry, /*OnlyOnFailure=*/true});
    }
  }
}

/// A return from a helper that did not acquire it is no way out.
static bool leavesTest(const Flow::Departure &D, const Debt &Owing) {
  const Site *Caller = D.At->Caller;
  if (Owing.Collection == Debt::Retained)
    return false;
  return D.How != WayOut::Return || Caller == Owing.At->Caller || !Caller ||
         !Caller->At->Where;
}

/// Reports \p L once for each way out, as a marker on one excuses no other.
void LeakDetector::addWaysOut(Gpu &G, const Leak &L) {
  const auto Leaks = [&](Guard When) {
    return L.OnlyOnFailure ? G.P.survives(When) : G.P.passes(When, G.P.now());
  };
  SmallVector<const Flow::Departure *> Taken;
  Guard ToTheEnd = L.Owing.Owed;
  for (const Flow::Departure &D : G.Run.Control.departures()) {
    if (D.ObligationsSoFar <= G.Debts.idOf(L.Owing) ||
        !leavesTest(D, L.Owing) ||
        (D.How == WayOut::Failure) != L.OnlyOnFailure)
      continue;
    Taken.push_back(&D);
    if (!L.OnlyOnFailure)
      ToTheEnd -= D.When;
  }
  constexpr size_t MostWaysOut = 8;
  const size_t Before = Found.size();
  if (!L.OnlyOnFailure && Leaks(ToTheEnd))
    add(L, WayOut::End, L.Entry.Entry.End);
  for (const Flow::Departure *D : Taken)
    if (Found.size() - Before != MostWaysOut && Leaks(L.Owing.Owed & D->When))
      add(L, D->How, D->At->At->Where);
  if (Found.size() == Before)
    add(L, L.OnlyOnFailure ? WayOut::Failure : WayOut::End, L.Entry.Entry.End);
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

static std::string remedyFor(const Debt &D) {
  if (D.Collection == Debt::Retained)
    return "yield it from the fixture, and call its 'close()' afterwards: "
           "pytest keeps a fixture's value alive";
  return (D.Kind == Resource::Setting
              ? "save its value first, and put that back"
          : D.ByLibrary
              ? "undo this"
              : "undo this with '" + D.By->releaser(D.Kind).Name + "'") +
         " on every way out, best in " +
         (D.At->At->Where && isPythonFile(D.At->At->Where.In->Path)
              ? "a 'finally' block or a fixture"
              : "a destructor or a teardown");
}

static StringRef nounFor(const Api &Row, StringRef OfKind) {
  for (const ApiParameter &Result : Row.Parameters)
    if (Result.Part == Role::Out && !Result.Member.empty())
      return Result.Member;
  return OfKind;
}

void LeakDetector::add(const Leak &L, WayOut How, ir::Location Exit) {
  const Debt &D = L.Owing;
  Subject About{D.Name};
  std::string What = L.Words.Noun.empty()
                         ? D.Name.str()
                         : named(nounFor(*D.By, L.Words.Noun), D.Name);
  // Access and devices are described, where handles are named.
  if (D.Peer) {
    About = {"", D.Home->Name, D.Peer->Name};
    What = (L.Words.Noun + " from " + describe(*About.From) + " to " +
            describe(*About.To))
               .str();
  } else if (D.Kind == Resource::CurrentDevice) {
    About = {"", D.Home->Name};
    What = describe(*About.From);
  }
  const StringRef Scope = L.Entry.Kind == ir::EntryKind::Test ? "the test "
                          : L.Entry.Kind == ir::EntryKind::Import
                              ? "the module's import "
                              : "the function ";
  const auto [When, Here] = verbsFor(How);
  Found.push_back(
      {&By, ownCall(*D.At).At->Where,
       (What + " is " + L.Words.State + " when " + Scope + When).str(), About});
  Found.back()
      .note(Exit, Scope + Here + " here")
      .note(D.Origin->At->Where && D.Origin->At->Where.In->IsLinked
                ? inner(Found.back(), *D.Origin)
                : ir::Location(),
            "'" + D.By->Name + "' is called here")
      .remedy(remedyFor(D))
      .OnlyIfStrict = L.OnlyOnFailure;
}

static Features concernsOf(ArrayRef<LeakCheck::Wording> Covered) {
  Resources Kinds = 0;
  for (const LeakCheck::Wording &W : Covered)
    Kinds |= bitOf(W.Kind);
  return featuresOf(Kinds);
}

LeakCheck::LeakCheck(StringRef Name, ArrayRef<Wording> Covered,
                     bool OnByDefault)
    : Check(Name, {concernsOf(Covered)}, OnByDefault), Covered(Covered) {}

std::unique_ptr<Detector> LeakCheck::makeDetector() const {
  return std::make_unique<LeakDetector>(*this, Covered);
}

} // namespace gpu_tidy
