#include "checks/Check.h"

using namespace llvm;

namespace gpu_tidy {

/// Whether the statement shows the test, which a macro that checks would hide.
static bool isWrittenOut(ir::Location Test) {
  if (!Test)
    return false;
  const StringRef Text =
      Test.In->Text.slice(Test.StatementBegin, Test.StatementEnd);
  return is_contained({"if", "switch", "while"},
                      Text.take_while(isWordCharacter)) ||
         Text.contains("==") || Text.contains("!=") || holdsWord(Text, "in");
}

namespace {

class StaleErrorDetector final : public Detector {
public:
  using Detector::Detector;

  void called(Gpu &G, const ApiCall &C) override {
    if (C.Row.has(ReportsLastError))
      return readLastError(G, C);
    if (C.Row.features() & SetsLastError)
      Calls.push_back({&C.Row, &C.At, C.Status, G.P.Current});
  }

  void refused(Gpu &G, const ApiCall &C) override {
    called(G, C);
    if (!Calls.empty() && Calls.back().At == &C.At)
      Calls.back().IsAsserted = true;
  }

  void statusTested(Gpu &G, Atom Status, int64_t Against,
                    const ir::Node &By) override {
    constexpr size_t Recent = 8;
    for (Call &Each : MutableArrayRef(Calls).take_back(Recent))
      if (Each.Status == Status && Each.At->Caller == G.Run.Stack.Top->Call &&
          isWrittenOut(By.Where))
        Each.Tested |= Against == 0
                           ? G.Run.S.truth(Status)
                           : G.Run.S.equal(Status, Atom::integer(Against));
  }

  void exited(Gpu &G, const Ending &Entry) override {
    // A test that returns a value fails by what it returns.
    if (Entry.Kind != ir::EntryKind::Test || Entry.Entry.ReturnsValue)
      return;
    for (const Reading &Each : Readings) {
      const Call &Failed = Calls[Each.Of];
      if (!G.P.passes(Each.When & G.Run.S.truth(Each.Status), G.P.now()))
        add(G, Failed, Each.When, "when it is next checked", Each.At->At->Where,
            "the last error is checked here");
    }
    for (const Call &Each : Calls)
      add(G, Each, Each.Uncleared, "when the test ends", Entry.Entry.End,
          "the test ends here");
    Detector::exited(G, Entry);
  }

private:
  struct Call {
    const Api *Row;
    const Site *At;
    Atom Status;
    Guard Uncleared;
    /// The failures that the test looks for.
    Guard Tested = {};
    bool IsAsserted = false;
  };
  /// The last error is asked for while that of call number Of may be set.
  struct Reading {
    size_t Of;
    Guard When;
    Atom Status;
    const Site *At;
  };

  void readLastError(Gpu &G, const ApiCall &C) {
    for (auto [I, Each] : enumerate(Calls)) {
      if ((Each.Tested || Each.IsAsserted) && Each.Status != C.Status &&
          (Each.Uncleared & G.P.Current))
        Readings.push_back({I, Each.Uncleared & G.P.Current, C.Status, &C.At});
      if (!C.Row.has(Peeks))
        Each.Uncleared -= G.P.Current;
    }
  }

  void add(Gpu &G, const Call &Failed, Guard When, StringRef Until,
           ir::Location Seen, StringRef Note) {
    When &= Failed.IsAsserted ? G.Run.S.truth(Failed.Status) : Failed.Tested;
    if (!When)
      return;
    suspect(G, When, *Failed.At, *Failed.At, Failed.Row->Name,
            "the test goes on where '" + Failed.Row->Name +
                "' has failed, and the last error is still set " + Until)
        .note(Seen, Note)
        .remedy("clear it with 'cudaGetLastError', or the next library that "
                "checks it will fail")
        .OnlyIfStrict = Failed.IsAsserted;
  }

  std::vector<Call> Calls;
  std::vector<Reading> Readings;
};

} // namespace

template <> const Check &theCheck<StaleError>() {
  static const DetectingCheck<StaleErrorDetector> Instance("gpu-stale-error",
                                                           {SetsLastError});
  return Instance;
}

} // namespace gpu_tidy
