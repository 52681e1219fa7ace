#include "analysis/ir/Linker.h"
#include <gtest/gtest.h>

using namespace gpu_tidy::ir;

namespace {

struct LinkerTest : testing::Test {
  const Function *define(const Symbol &Defined, size_t Required) {
    const Function &New = Code.addFunction();
    Symbols.add(Defined, Required,
                [&New]() -> const Function & { return New; });
    return &New;
  }

  Module Code;
  Linker Symbols;
};

} // namespace

TEST_F(LinkerTest, TheOverloadWhoseTypesFitIsChosen) {
  const Function *OfNumber = define({"a::f", {"number", "options"}}, 1);
  const Function *OfAny = define({"a::f", {""}}, 1);
  EXPECT_EQ(Symbols.find({"a::f", {"number"}}), OfNumber);
  EXPECT_EQ(Symbols.find({"a::f", {"pointer"}}), OfAny);
  EXPECT_EQ(Symbols.find({"a::f", {}}), nullptr);
  EXPECT_EQ(Symbols.find({"b::f", {"number"}}), nullptr);
}

TEST_F(LinkerTest, ATieLinksNothing) {
  define({"f", {"number"}}, 1);
  define({"f", {"pointer"}}, 1);
  EXPECT_EQ(Symbols.find({"f", {""}}), nullptr);
}

TEST_F(LinkerTest, AnAliasMatchesWholeNamesFromTheEnd) {
  const Primitive Meant{"meant"};
  Symbols.alias("util::wait", Meant);
  EXPECT_EQ(Symbols.aliasOf("project::util::wait"), &Meant);
  EXPECT_EQ(Symbols.aliasOf("myutil::wait"), nullptr);
  EXPECT_EQ(Symbols.aliasOf("wait"), nullptr);
}
