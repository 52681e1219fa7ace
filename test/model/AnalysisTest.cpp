/// \file
/// Small programs, written straight in the IR.

#include "analysis/engine/Limits.h"
#include "analysis/ir/Builder.h"
#include "checks/Check.h"
#include "checks/Lint.h"
#include <gmock/gmock.h>

using namespace gpu_tidy;
using ir::EntryKind;
using ir::Op;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

namespace {

struct AnalysisTest : testing::Test {
  using Node = const ir::Node *;
  using Nodes = llvm::ArrayRef<Node>;

  AnalysisTest() { B.Where = {&Text}; }

  /// The address of a variable that every entry begins by declaring.
  Node variable(Node Initial) {
    const ir::VariableId Id = Code.addId();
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
    ++B.Where.Offset;
    return call(B.primitive(*findApi(Name)), Values);
  }
  Node create(Node Into) {
    return api("cuCtxCreate", {Into, B.integer(0), B.integer(0)});
  }
  Node destroy(Node From) { return api("cuCtxDestroy", B.load(From)); }
  Node when(Node Flag, Node Then) { return B.branch(B.load(Flag), Then); }
  ir::Function &function(Nodes Steps) {
    ir::Function &F = Code.addFunction();
    F.Body = B.make(Op::Scope, Steps);
    F.End = B.Where;
    return F;
  }
  void enter(Nodes Steps, EntryKind Kind = EntryKind::Test) {
    ir::Function &Entry =
        function({B.sequence(Declarations), B.sequence(Steps)});
    Entry.Kind = Kind;
    Code.Roots = {&Entry};
  }
  std::vector<Finding> run(Nodes Steps, EntryKind Kind = EntryKind::Test) {
    enter(Steps, Kind);
    Settings Options;
    Options.select(Checks);
    Options.Strict = {{"", Strict}};
    Options.IsTestPath = true;
    return lint(Source, Options);
  }
  std::vector<Assumption> assumed(Nodes Steps) {
    enter(Steps);
    return analyse(Code,
                   {[](Features) { return true; }, [] { return Observers(); }})
        .front()
        .Assumed;
  }

  SourceText Text{"test.cpp", ""};
  Unit Source;
  ir::Module &Code = Source.Code;
  ir::Builder B{Code};
  ir::Nodes Declarations;
  llvm::StringRef Checks = "gpu-*";
  bool Strict = false;
};

MATCHER_P(isAt, Node, "") { return arg.Where.point() == Node->Where.point(); }
MATCHER_P(isBy, Name, "") { return arg.By->Name == Name; }
MATCHER_P(hasNoteAt, Node, "") {
  return testing::Value(arg.Notes, Contains(isAt(Node)));
}

} // namespace

TEST_F(AnalysisTest, ALeakPointsAtItsAcquire) {
  const Node Kept = create(variable()), Freed = variable();
  EXPECT_THAT(run({Kept, create(Freed), destroy(Freed)}),
              ElementsAre(AllOf(isAt(Kept), isBy("gpu-leaked-context"))));
}

TEST_F(AnalysisTest, AnEntryThatDoesNotMatterIsNotRun) {
  Checks = "-*,gpu-leaked-pool";
  EXPECT_THAT(run(create(variable())), IsEmpty());
}

TEST_F(AnalysisTest, OneFlagTakesTheSameBranchTwice) {
  const Node C = variable(), Flag = variable(), Other = variable();
  const Node Create = when(Flag, create(C));
  EXPECT_THAT(run({Create, when(Flag, destroy(C))}), IsEmpty());
  EXPECT_THAT(run({Create, when(Other, destroy(C))}), SizeIs(1));
}

TEST_F(AnalysisTest, OnlyADeferredReleaseCoversASkip) {
  const Node C = variable();
  const Node Skip = when(variable(), B.make(Op::Skip, {}, ir::Throws));
  EXPECT_THAT(run({create(C), Skip, destroy(C)}),
              ElementsAre(Field(&Finding::Text, HasSubstr("skip"))));
  EXPECT_THAT(run({create(C), B.make(Op::Defer, destroy(C)), Skip}), IsEmpty());
}

TEST_F(AnalysisTest, AFailureLeaksOnlyWhenStrict) {
  const Node C = variable();
  const Node Body = B.sequence(
      {create(C), B.make(Op::Assert, B.unknown(), ir::Returns), destroy(C)});
  EXPECT_THAT(run(Body), IsEmpty());
  Strict = true;
  EXPECT_THAT(run(Body), ElementsAre(Field(&Finding::OnlyIfStrict, true)));
}

TEST_F(AnalysisTest, EachRunEntersOneSection) {
  const Node C = variable();
  const auto Section = [&](Node Body) { return B.make(Op::Section, Body); };
  EXPECT_THAT(run({create(C), Section(destroy(C)), Section(destroy(C))}),
              IsEmpty());
  EXPECT_THAT(run({create(C), Section(destroy(C)), Section(B.nothing())}),
              SizeIs(1));
}

TEST_F(AnalysisTest, TheKindOfEntryDecidesWhatMayBeLeft) {
  const Node Retain =
      api("cuDevicePrimaryCtxRetain", {variable(), B.integer(0)});
  const Node Both = B.sequence({Retain, create(variable())});
  EXPECT_THAT(run(Both, EntryKind::Test), SizeIs(2));
  EXPECT_THAT(run(Both, EntryKind::Library),
              ElementsAre(isBy("gpu-leaked-context")));
  EXPECT_THAT(run(Both, EntryKind::Main), IsEmpty());
}

TEST_F(AnalysisTest, UnseenCodeMayTakeAHandleOver) {
  const Node C = variable();
  EXPECT_THAT(run({create(C), call(B.unknown(), B.load(C))}), IsEmpty());
  EXPECT_THAT(run({create(C), call(B.unknown())}), SizeIs(1));
}

TEST_F(AnalysisTest, PropertiesNeedACapOnEveryPath) {
  const Node Zero =
      ir::Builder::tracked(B.named(Op::Zero, "props"), &poolProperties());
  const Node Props = variable(Zero);
  const Node Cap = B.store(B.field(Props, "maxSize"), B.integer(1));
  const Node Create = api("cuMemPoolCreate", {variable(), Props});
  Checks = "-*,gpu-uncapped-pool";
  EXPECT_THAT(run({Cap, Create}), IsEmpty());
  EXPECT_THAT(run({when(variable(), Cap), Create}),
              ElementsAre(AllOf(isAt(Zero), hasNoteAt(Create))));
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
  EXPECT_THAT(run({Allocate, Write, Sync, On(1, Read)}), IsEmpty());
  EXPECT_THAT(run({Allocate, Write, On(1, Sync), Read}),
              ElementsAre(AllOf(isBy("gpu-unsynced-peer-read"), isAt(Read),
                                hasNoteAt(Write))));
}

TEST_F(AnalysisTest, AHundredBranchesLoseNoLeak) {
  const Node Kept = create(variable());
  ir::Nodes Creates{Kept}, Destroys;
  for (int I = 0; I != 100; ++I) {
    const Node C = variable(), Flag = variable();
    Creates.push_back(when(Flag, create(C)));
    Destroys.push_back(when(Flag, destroy(C)));
  }
  EXPECT_THAT(run({B.sequence(Creates), B.sequence(Destroys)}),
              ElementsAre(isAt(Kept)));
}

TEST_F(AnalysisTest, ABudgetThatRunsOutIsReportedInPlaceOfFindings) {
  Node Deep = api("cuCtxSynchronize");
  for (unsigned Depth = 0; Depth <= limits::CallDepth; ++Depth)
    Deep = call(B.function(function(Deep)));
  EXPECT_THAT(run({create(variable()), Deep}),
              ElementsAre(isBy("gpu-not-analysed")));
}

TEST_F(AnalysisTest, WhatIsForgivenIsRecordedWithItsSiteAndReason) {
  const Node C = variable(), Unseen = call(B.unknown(), B.load(C));
  EXPECT_THAT(
      assumed({create(C), Unseen}),
      Contains(testing::FieldsAre(Unseen, Reason::UnseenCall,
                                  Assumption::Released, /*IsByModel=*/false)));
  EXPECT_THAT(assumed({create(C), destroy(C)}), IsEmpty());
}

TEST(SubjectTest, KeysAreSpelledAsBaselinesStoreThem) {
  const PlaceName First{PlaceName::Ordinal}, Held{PlaceName::DeviceIn, "dst"};
  EXPECT_EQ(Subject{"pool"}.key(), "pool");
  EXPECT_EQ((Subject{"", First}.key()), "device 0");
  EXPECT_EQ((Subject{"", PlaceName(), Held}.key()),
            "from another device to device 'dst'");
}
