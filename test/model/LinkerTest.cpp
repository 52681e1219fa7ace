#include "analysis/ir/Linker.h"
#include <gtest/gtest.h>

using namespace gpu_tidy::ir;

namespace {

struct LinkerTest : testing::Test {
  const Function *define(const Symbol &Defined, size_t Required,
                         bool IsVariadic = false) {
    const Function &New = Code.addFunction();
    Overload Made{Defined.Types, IsVariadic, {}, [&New]() -> const Function & {
                    return New;
                  }};
    Made.Defaults.resize(Defined.Types.size() - Required);
    Symbols.add(Defined.Name, Made);
    return &New;
  }
  const Function *find(const Symbol &Called, bool TriesPatterns = false) const {
    const Overload *Found = Symbols.find(Called, TriesPatterns);
    return Found ? &Found->Define() : nullptr;
  }

  Module Code;
  Linker Symbols;
};

} // namespace

TEST_F(LinkerTest, TheOverloadWhoseTypesFitIsChosen) {
  const Function *OfNumber = define({"a::f", {"number", "options"}}, 1);
  const Function *OfAny = define({"a::f", {""}}, 1);
  EXPECT_EQ(find({"a::f", {"number"}}), OfNumber);
  EXPECT_EQ(find({"a::f", {"pointer"}}), OfAny);
  EXPECT_EQ(find({"a::f", {}}), nullptr);
  EXPECT_EQ(find({"b::f", {"number"}}), nullptr);
}

TEST_F(LinkerTest, ATieLinksNothing) {
  define({"f", {"number"}}, 1);
  define({"f", {"pointer"}}, 1);
  EXPECT_EQ(find({"f", {""}}), nullptr);
}

TEST_F(LinkerTest, APackTakesWhatNoOtherOverloadDoes) {
  const Function *OfOne = define({"f", {""}}, 1);
  const Function *OfMany = define({"f", {""}}, 1, /*IsVariadic=*/true);
  EXPECT_EQ(find({"f", {"number"}}), OfOne);
  EXPECT_EQ(find({"f", {"number", "pointer"}}), OfMany);
  EXPECT_EQ(find({"f", {}}), nullptr);
}

TEST_F(LinkerTest, ANameComesBeforeAPatternAndTheFirstPatternBeforeTheNext) {
  const Function *Named = define({"a::sum"}, 0), *First = define({"first"}, 0);
  define({"second"}, 0);
  Symbols.addPattern(cantFail(llvm::GlobPattern::create("a::s*")), "first");
  Symbols.addPattern(cantFail(llvm::GlobPattern::create("a::*")), "second");
  EXPECT_EQ(find({"a::sum"}, true), Named);
  EXPECT_EQ(find({"a::sort"}, true), First);
  EXPECT_EQ(find({"a::sort"}, false), nullptr);
}

TEST_F(LinkerTest, AnAliasMatchesWholeNamesFromTheEnd) {
  const Primitive Meant{"meant"};
  Symbols.alias("util::wait", Meant);
  EXPECT_EQ(Symbols.aliasOf("project::util::wait"), &Meant);
  EXPECT_EQ(Symbols.aliasOf("myutil::wait"), nullptr);
  EXPECT_EQ(Symbols.aliasOf("wait"), nullptr);
}
