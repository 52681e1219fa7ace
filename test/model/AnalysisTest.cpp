/// \file
/// Small programs, written straight in the IR.

#include "model/Analysis.h"
#include "ir/Builder.h"
#include "model/Limits.h"
#include <gmock/gmock.h>

using namespace gpu_tidy;
using ir::EntryKind;
using ir::Op;
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;
using testing::SizeIs;

namespace {

struct AnalysisTest : testing::Test {
  using Node = const ir::Node *;
  using Nodes = llvm::ArrayRef<Node>;

  AnalysisTest() { B.Where = {1, 1, 1}; }

  /// The address of a variable that every entry begins by declaring.
  Node variable(Node Initial) {
    const ir::VariableId Id = Unit.addId();
    Declarations.push_back(B.bind(Id, B.temporary(Initial)));
    return B.variable(Id);
  }
  Node variable() { return variable(B.unknown()); }
  Node call(Node Callee, Nodes Values = {}) {
    ir::Nodes Arguments;
    for (const Node V : Values)
      Arguments.push_back(B.argument(V));
    return B.call("", Callee, Arguments);
  }
  Node api(llvm::StringRef Name, Nodes Values = {}) {
    return call(B.api(*findApi(Name)), Values);
  }
  Node create(Node Into) {
    return api("cuCtxCreate", {Into, B.integer(0), B.integer(0)});
  }
  Node destroy(Node From) { return api("cuCtxDestroy", B.load(From)); }
  Node when(Node Flag, Node Then) { return B.branch(B.load(Flag), Then); }
  ir::Function &function(Nodes Steps) {
    ir::Function &F = Unit.addFunction();
    F.Body = B.make(Op::Scope, Steps);
    return F;
  }
  Faults run(Nodes Steps, EntryKind Kind = EntryKind::Test) {
    ir::Function &Entry =
        function({B.sequence(Declarations), B.sequence(Steps)});
    Entry.Kind = Kind;
    Unit.Roots = {&Entry};
    return analyse(Unit, [&](Features) { return Matters; }, Strict);
  }

  ir::Module Unit;
  ir::Builder B{Unit};
  ir::Nodes Declarations;
  bool Strict = false, Matters = true;
};

} // namespace

TEST_F(AnalysisTest, ALeakPointsAtItsAcquire) {
  const Node Kept = create(variable()), Freed = variable();
  EXPECT_THAT(run({Kept, create(Freed), destroy(Freed)}).Leaks,
              ElementsAre(AllOf(Field(&Leak::Acquired, Kept),
                                Field(&Leak::Kind, Resource::Context),
                                Field(&Leak::How, WayOut::End))));
}

TEST_F(AnalysisTest, AnEntryThatDoesNotMatterIsNotRun) {
  Matters = false;
  EXPECT_THAT(run(create(variable())).Leaks, IsEmpty());
}

TEST_F(AnalysisTest, OneFlagTakesTheSameBranchTwice) {
  const Node C = variable(), Flag = variable(), Other = variable();
  const Node Create = when(Flag, create(C));
  EXPECT_THAT(run({Create, when(Flag, destroy(C))}).Leaks, IsEmpty());
  EXPECT_THAT(run({Create, when(Other, destroy(C))}).Leaks, SizeIs(1));
}

TEST_F(AnalysisTest, OnlyADeferredReleaseCoversASkip) {
  const Node C = variable();
  const Node Skip = when(variable(), B.make(Op::Skip, {}, ir::Throws));
  EXPECT_THAT(run({create(C), Skip, destroy(C)}).Leaks,
              ElementsAre(Field(&Leak::How, WayOut::Skip)));
  EXPECT_THAT(run({create(C), B.make(Op::Defer, destroy(C)), Skip}).Leaks,
              IsEmpty());
}

TEST_F(AnalysisTest, AFailureLeaksOnlyWhenStrict) {
  const Node C = variable();
  const Node Body = B.sequence(
      {create(C), B.make(Op::Assert, B.unknown(), ir::Returns), destroy(C)});
  EXPECT_THAT(run(Body).Leaks, IsEmpty());
  Strict = true;
  EXPECT_THAT(run(Body).Leaks, ElementsAre(Field(&Leak::OnlyOnFailure, true)));
}

TEST_F(AnalysisTest, EachRunEntersOneSection) {
  const Node C = variable();
  const auto Section = [&](Node Body) { return B.make(Op::Section, Body); };
  EXPECT_THAT(run({create(C), Section(destroy(C)), Section(destroy(C))}).Leaks,
              IsEmpty());
  EXPECT_THAT(run({create(C), Section(destroy(C)), Section(B.nothing())}).Leaks,
              SizeIs(1));
}

TEST_F(AnalysisTest, TheKindOfEntryDecidesWhatMayBeLeft) {
  const Node Retain =
      api("cuDevicePrimaryCtxRetain", {variable(), B.integer(0)});
  const Node Both = B.sequence({Retain, create(variable())});
  EXPECT_THAT(run(Both, EntryKind::Test).Leaks, SizeIs(2));
  EXPECT_THAT(run(Both, EntryKind::Library).Leaks,
              ElementsAre(Field(&Leak::Kind, Resource::Context)));
  EXPECT_THAT(run(Both, EntryKind::Main).Leaks, IsEmpty());
}

TEST_F(AnalysisTest, UnseenCodeMayTakeAHandleOver) {
  const Node C = variable();
  EXPECT_THAT(run({create(C), call(B.unknown(), B.load(C))}).Leaks, IsEmpty());
  EXPECT_THAT(run({create(C), call(B.unknown())}).Leaks, SizeIs(1));
}

TEST_F(AnalysisTest, PropertiesNeedACapOnEveryPath) {
  const Node Zero = B.named(Op::Zero, "props", {}, ir::PoolProperties);
  const Node Props = variable(Zero);
  const Node Cap = B.store(B.field(Props, "maxSize"), B.integer(1));
  const Node Create = api("cuMemPoolCreate", {variable(), Props});
  EXPECT_THAT(run({Cap, Create}).UncappedPools, IsEmpty());
  EXPECT_THAT(run({when(variable(), Cap), Create}).UncappedPools,
              ElementsAre(AllOf(Field(&UncappedPool::Made, Zero),
                                Field(&UncappedPool::Use, Create))));
}

TEST_F(AnalysisTest, OnlyTheWritersSyncOrdersAPeerRead) {
  const Node Source = variable(), Size = B.integer(4);
  const auto On = [&](int Device, Node Work) {
    return B.sequence({api("hipSetDevice", B.integer(Device)), Work});
  };
  const Node Allocate = On(0, api("hipMalloc", {Source, Size}));
  const Node Write = api("hipMemset", {B.load(Source), Size, Size});
  const Node Sync = api("hipDeviceSynchronize");
  const Node Read = api("hipMemcpyDtoD", {B.unknown(), B.load(Source), Size});
  EXPECT_THAT(run({Allocate, Write, Sync, On(1, Read)}).Hazards, IsEmpty());
  EXPECT_THAT(run({Allocate, Write, On(1, Sync), Read}).Hazards,
              ElementsAre(AllOf(Field(&Hazard::Kind, Hazard::PeerRead),
                                Field(&Hazard::Access, Read),
                                Field(&Hazard::Cause, Write))));
}

TEST_F(AnalysisTest, AHundredBranchesLoseNoLeak) {
  const Node Kept = create(variable());
  ir::Nodes Creates{Kept}, Destroys;
  for (int I = 0; I != 100; ++I) {
    const Node C = variable(), Flag = variable();
    Creates.push_back(when(Flag, create(C)));
    Destroys.push_back(when(Flag, destroy(C)));
  }
  EXPECT_THAT(run({B.sequence(Creates), B.sequence(Destroys)}).Leaks,
              ElementsAre(Field(&Leak::Acquired, Kept)));
}

TEST_F(AnalysisTest, ABudgetThatRunsOutIsReportedInPlaceOfFindings) {
  Node Deep = api("cuCtxSynchronize");
  for (unsigned Depth = 0; Depth <= limits::CallDepth; ++Depth)
    Deep = call(B.function(function(Deep)));
  const Faults Found = run({create(variable()), Deep});
  EXPECT_THAT(Found.UnfinishedEntries, SizeIs(1));
  EXPECT_THAT(Found.Leaks, IsEmpty());
}
