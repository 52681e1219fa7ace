#include "frontend/cxx/scan/Outline.h"
#include "frontend/cxx/recover/Rewriter.h"
#include "frontend/cxx/scan/Words.h"
#include <gmock/gmock.h>

using namespace gpu_tidy;
using namespace gpu_tidy::cxx;
using testing::Contains;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using testing::SizeIs;

static Outline read(llvm::StringRef Text) {
  return outline("a.cpp", llvm::MemoryBuffer::getMemBufferCopy(Text));
}

TEST(OutlineTest, DeclarationsAreFoundInsideNamespaces) {
  const Outline File =
      read("namespace a { int f(int x) { return g(x); } struct S {}; }");
  ASSERT_THAT(File.Declarations, SizeIs(2));
  EXPECT_THAT(File.Declarations[0].Defines, ElementsAre("f"));
  EXPECT_THAT(File.Declarations[0].Mentions, Contains("g"));
  EXPECT_THAT(File.Declarations[1].Defines, ElementsAre("S"));
}

TEST(OutlineTest, CommentsAndStringsMentionNothing) {
  const Outline File =
      read("void f() { /* cuCtxCreate */ puts(\"no cuCtxCreate\"); }");
  EXPECT_EQ(File.Declarations.at(0).bearing(), Bearing());
}

TEST(OutlineTest, AnIncludeGuardIsNoCondition) {
  const Outline File = read("#ifndef A\n#define A\n#include <a.h>\n#if "
                            "B\n#include \"b.h\"\n#endif\n#endif\n");
  EXPECT_THAT(File.Includes, ElementsAre(FieldsAre("a.h", true, false),
                                         FieldsAre("b.h", false, true)));
}

TEST(OutlineTest, ABranchKnowsWhatWouldTakeIt) {
  const Outline File =
      read("#if VERSION > 3 && !defined(OLD)\nint a;\n#endif\n");
  EXPECT_THAT(File.Branches.at(0).Wants, ElementsAre(Pair("VERSION", 4)));
  EXPECT_THAT(File.Branches.at(0).Shuns, ElementsAre("OLD"));
}

TEST(OutlineTest, AHalfWrittenFunctionIsClosedBeforeTheNext) {
  const Outline File = read("void f() {\n  if (g(\nvoid h() {}\n");
  EXPECT_TRUE(File.IsRepaired);
  EXPECT_THAT(File.Declarations.back().Defines, ElementsAre("h"));
  EXPECT_EQ(File.Text->getBuffer().count('\n'), 3U);
}

TEST(OutlineTest, BracketsThatNestTooDeeplyAreRefused) {
  EXPECT_THAT(read(std::string(MaxBracketDepth + 1, '(')).Problem,
              HasSubstr("nest"));
  EXPECT_THAT(read("int a = ((1));").Problem, IsEmpty());
}

TEST(RewriterTest, AnUnknownQualifiedNameBecomesOneWordInPlace) {
  const Outline File = read("void f() { lib::box<int> b; }");
  std::string Text = File.Text->getBuffer().str();
  Rewriter Respell({});
  EXPECT_TRUE(
      Respell.noteUnknownName(Text, Text.find("lib"), /*IsStart=*/false));
  Respell.rewrite(File, Text);
  EXPECT_EQ(Text, "void f() { lib__box      b; }");
}

TEST(VocabularyTest, AModelsNamesBringWhatTheirCallsDo) {
  const ModelWords &Words = ModelWords::of(*modelOfHeader("cuda/memory_pool"));
  EXPECT_TRUE(Words.lookup("device_memory_pool").Has & HasPoolProperties);
  EXPECT_FALSE(Words.lookup("device_memory_pool").Has & AcquiresPool);
  EXPECT_EQ(Words.lookup("device_ref"), Bearing());
}
