/// \file
/// Follows pool properties from where they are made to where they are used.
///
/// Storage that was never set holds a blank atom, which remembers its origin
/// through every copy. Properties are uncapped where their cap field is blank.

#include "checks/Check.h"
#include "checks/Wording.h"
#include "support/Files.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace gpu_tidy {

/// CU_MEM_ALLOCATION_TYPE_MANAGED and its twins. Such a pool refuses a cap.
static constexpr int64_t ManagedAllocation = 2;

static Atom allocationTypeKey() {
  static const Atom Key = Atom::key("allocType");
  return Key;
}

namespace {

using NodeSet = DenseSet<const ir::Node *>;

struct UncappedUse {
  /// Where the properties were made, and the last statement to blank them.
  const ir::Node *Made, *Cleared;
  /// The creation or unseen call that they reach; null if they are unused.
  const ir::Node *At = nullptr;
  bool IsUnseen = false;
  Guard When = {};
  Paths::Moment Moment = 0;
};

class CapDetector final : public Detector {
public:
  using Detector::Detector;

  void blanked(Gpu &, const ir::Node &Blank, const Site &Made,
               bool InMutableGlobal) override {
    if (Descriptor::of(Blank) == &poolProperties())
      Properties.insert(Made.At);
    if (InMutableGlobal)
      MutableGlobals.insert(Made.At);
  }
  void exposed(Gpu &, Atom A) override { attend(A); }
  void clearing(Gpu &, const Cell &To, Atom Blank) override {
    // Zeroing what is blank already makes no new properties.
    if (To.Content.empty() || To.Content.begin()->What.Is == Atom::Blank)
      attend(Blank);
  }
  void storing(Gpu &G, const Cell &To, const Value &V) override;
  void called(Gpu &G, const ApiCall &C) override;
  void shown(Gpu &G, const Descriptor &Type, const Value &Shown,
             const Site &At) override {
    if (&Type == &poolProperties())
      use(G, Shown, At, /*IsUnseen=*/true);
  }
  void exited(Gpu &G, const Ending &) override {
    erase_if(Uses, [&](const UncappedUse &U) {
      return !G.P.passes(U.When, U.Moment);
    });
  }

  std::vector<UncappedUse> Uses;
  /// Where properties were made, and which of those belong to globals.
  SetVector<const ir::Node *> Properties;
  NodeSet MutableGlobals;
  /// Those that are used, handed on or overwritten, and those that are capped.
  NodeSet Attended, Capped;

private:
  void attend(Atom A) {
    if (const Origin *From = A.get<Origin>())
      Attended.insert(From->Made->At);
  }
  void attendAll(Gpu &G, const Value &V) {
    G.Run.M.walk(V, [&](Atom A) { attend(A); });
  }
  void use(Gpu &G, const Value &Used, const Site &At, bool IsUnseen);
  void use(Gpu &G, Cell &Used, const Site &At, bool IsUnseen);
};

class UncappedPoolCheck final : public Check {
public:
  UncappedPoolCheck() : Check("gpu-uncapped-pool", {HasPoolProperties}) {}

  std::unique_ptr<Detector> makeDetector() const override {
    return std::make_unique<CapDetector>(*this);
  }
  void report(const Evidence &Known, std::vector<Finding> &Into) const override;

private:
  Finding &word(const Evidence &Known, const UncappedUse &Use,
                std::vector<Finding> &Into) const;
};

} // namespace

void CapDetector::storing(Gpu &G, const Cell &To, const Value &V) {
  static const Atom GraphProperties = Atom::key(poolProperties().MereCopyField);
  if (To.Key == GraphProperties)
    attendAll(G, V);

  for (const Alternative &Old : To.Content) {
    const Origin *From = Old.What.get<Origin>();
    if (!From)
      continue;
    const auto IsOld = [&](const Alternative &A) { return A.What == Old.What; };
    const bool IsWhole =
        !To.Parent || To.isElement() || none_of(To.Parent->Content, IsOld);
    const bool MayCap = IsWhole || isLimit(To, poolProperties());
    const bool MayBeManaged =
        To.Key == allocationTypeKey() &&
        V.constant().value_or(ManagedAllocation) == ManagedAllocation;
    if (MayCap)
      Capped.insert(From->Made->At);
    if (MayCap || MayBeManaged)
      attend(Old.What);
  }
}

void CapDetector::called(Gpu &G, const ApiCall &C) {
  if (C.Row.Does != Effect::CreatePool || C[Role::Details].constant())
    return;
  const auto HasNoCapField = [](const ir::Node *Given) {
    return Given->Kind == ir::Op::Argument &&
           Descriptor::of(*Given) == poolProperties().Outdated;
  };
  if (any_of(C.At.At->Operands, HasNoCapField))
    attendAll(G, C[Role::Details]);
  else
    use(G, C[Role::Details], C.At, /*IsUnseen=*/false);
}

static Guard mayBeManaged(Gpu &G, Cell &Properties) {
  Guard When;
  for (const Alternative &A :
       G.Run.M.load(G.Run.M.member(Properties, allocationTypeKey())))
    if (A.What.Is != Atom::Blank)
      When |= A.When &
              (isLost(A.What)
                   ? Guard::always()
                   : G.Run.S.equal(A.What, Atom::integer(ManagedAllocation)));
  return When;
}

void CapDetector::use(Gpu &G, Cell &Used, const Site &At, bool IsUnseen) {
  const Guard Exempt = mayBeManaged(G, Used);
  // Only one of the cap's names exists, and it is the one that was touched.
  const auto *Touched = find_if(Used.Members, [](const auto &Member) {
    return isLimit(*Member.second, poolProperties());
  });
  G.P.split((Touched == Used.Members.end() ? &Used : Touched->second)->Content,
            [&](Atom Cap) {
              attend(Cap);
              if (const Origin *From = Cap.get<Origin>())
                Uses.push_back({From->Made->At, From->Cleared->At, At.At,
                                IsUnseen, G.P.Current - Exempt, G.P.now()});
            });
}

void CapDetector::use(Gpu &G, const Value &Used, const Site &At,
                      bool IsUnseen) {
  G.P.split(Used, [&](Atom A) {
    if (A.Is == Atom::Address || A.Is == Atom::Object)
      use(G, G.Run.M.pointee(A), At, IsUnseen);
    else if (A.Is == Atom::Blank)
      use(G, G.Run.M.allocate(A), At, IsUnseen);
  });
}

/// What the API that made the properties calls their cap.
static StringRef capFieldOf(const UncappedUse &Use) {
  const ir::Location At = Use.Made->Where;
  if (!At)
    return "maxSize";
  const StringRef Line = At.In->line(At.In->lineOf(At.Offset));
  if (isPythonFile(At.In->Path))
    return Line.contains("emPoolProps") && !Line.contains(".MemPoolProps_v1")
               ? "maxSize"
               : "max_size";
  return Line.contains("memory_pool") && !Line.contains("emPoolProps")
             ? "max_pool_size"
             : "maxSize";
}

Finding &UncappedPoolCheck::word(const Evidence &Known, const UncappedUse &Use,
                                 std::vector<Finding> &Into) const {
  const StringRef Name = Use.Made->Name;
  const StringRef Problem = !Use.At        ? " are never given a size cap"
                            : Use.IsUnseen ? " are passed on with no size cap"
                                           : " create a pool with no size cap";
  Finding &F = warn(Into, Use.Made->Where, Name,
                    named("pool properties", Name) + Problem);
  if (Use.At)
    F.note(Use.At->Where,
           Use.IsUnseen
               ? "they are passed here, to code that cannot change them"
               : "the pool is created here");
  F.remedy("set '" + capFieldOf(Use) +
           "' to what the test needs; without a cap, each pool "
           "reserves address space for all of the device's memory");
  if (Known.Options.FixValue.empty())
    F.FixNeeds =
        "a fix needs a cap: pass --pool-cap=64MiB (any size, or a constant's "
        "name), or set 'gpu-uncapped-pool.PoolCap' in .clang-tidy";
  else if (!F.Where || !F.Where.In->IsProjects)
    return F;
  else if (Expected<Edit> Cap = Known.Source.render(
               {F.Where, Use.Cleared->Where, Known.Options.FixValue}))
    F.Fix.push_back(std::move(*Cap));
  else
    F.remedy("there is no automatic fix, because " + toString(Cap.takeError()));
  return F;
}

void UncappedPoolCheck::report(const Evidence &Known,
                               std::vector<Finding> &Into) const {
  const auto CapsOf = [&](const EntryRun &Run) -> const CapDetector & {
    return static_cast<const CapDetector &>(detectorIn(Run));
  };
  NodeSet Attended;
  DenseMap<const ir::Node *, unsigned> RunsThatCap;
  for (const EntryRun &Run : Known.Runs) {
    Attended.insert_range(CapsOf(Run).Attended);
    if (Run.GaveUp || !Run.IsComplete)
      Attended.insert_range(CapsOf(Run).Properties);
    for (const ir::Node *Made : CapsOf(Run).Capped)
      ++RunsThatCap[Made];
  }
  for (const EntryRun &Run : Known.Runs) {
    const CapDetector &Caps = CapsOf(Run);
    for (const UncappedUse &Use : Caps.Uses) {
      // Another test, or main, may run first and cap a global.
      const bool MayBeCapped =
          Caps.MutableGlobals.contains(Use.Made) &&
          RunsThatCap.lookup(Use.Made) > Caps.Capped.count(Use.Made);
      if (!Run.GaveUp && !MayBeCapped)
        word(Known, Use, Into).In = &Run;
    }
    for (const ir::Node *Made : Caps.Properties)
      if (!Attended.contains(Made))
        word(Known, {Made, Made}, Into).In = &Run;
  }
}

template <> const Check &theCheck<UncappedPool>() {
  static const UncappedPoolCheck Instance;
  return Instance;
}

} // namespace gpu_tidy
