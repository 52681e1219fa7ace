#include "analysis/engine/Symbols.h"
#include <gtest/gtest.h>
#include <random>

using namespace gpu_tidy;
using ir::BinaryOp;

namespace {

struct SymbolsTest : testing::Test {
  Atom plus(Atom A, int64_t Offset) {
    return S.arithmetic(BinaryOp::Add, A, Atom::integer(Offset));
  }

  Paths P;
  Symbols S{P};
  Atom X = S.fresh(), Y = S.fresh();
};

} // namespace

TEST_F(SymbolsTest, RandomBoundsAgreeWithArithmetic) {
  std::mt19937 Random(2);
  const auto Small = [&] { return static_cast<int64_t>(Random() % 21) - 10; };
  for (int Step = 0; Step != 1000; ++Step) {
    const int64_t Actual = Small(), Offset = Small(), Bound = Small();
    const Guard Given = S.equal(X, Atom::integer(Actual));
    const Atom Left = plus(X, Offset), Right = Atom::integer(Bound);
    const auto Decided = [&](bool Holds) { return Given & Guard::when(Holds); };
    ASSERT_TRUE(Given);
    ASSERT_EQ(Given & S.less(Left, Right), Decided(Actual + Offset < Bound));
    ASSERT_EQ(Given & S.less(Right, Left), Decided(Bound < Actual + Offset));
    ASSERT_EQ(Given & S.equal(Right, Left), Decided(Actual + Offset == Bound));
  }
}

TEST_F(SymbolsTest, TwoSymbolsAreInExactlyOneOrder) {
  const Guard Below = S.less(X, Y), Above = S.less(Y, X);
  EXPECT_TRUE(Below && Above && S.equal(X, Y));
  EXPECT_FALSE(Below & Above);
  EXPECT_EQ(S.equal(Y, X), ~(Below | Above));
  EXPECT_EQ(S.less(X, plus(Y, 1)), ~Above);
}

TEST_F(SymbolsTest, OffsetsOfOneSymbolCompareOutright) {
  EXPECT_EQ(S.less(X, plus(X, 1)), Guard::always());
  EXPECT_EQ(S.arithmetic(BinaryOp::Subtract, plus(X, 5), X).constant(), 5);
}

TEST_F(SymbolsTest, SymbolsAreNotKnownEqualUntilCompared) {
  EXPECT_FALSE(S.knownEqual(X, Y));
  const Guard Same = S.equal(X, Y);
  EXPECT_EQ(S.knownEqual(Y, X), Same);
}

TEST_F(SymbolsTest, AMinimumDecidesComparisons) {
  EXPECT_EQ(S.truth(S.atLeast(1)), Guard::always());
  S.assumeUnsigned(X);
  EXPECT_FALSE(S.less(X, Atom::integer(0)));
}

TEST_F(SymbolsTest, OneOperationGivesOneUnknown) {
  const Atom Remainder = S.arithmetic(BinaryOp::Remainder, X, Y);
  EXPECT_EQ(S.arithmetic(BinaryOp::Remainder, X, Y), Remainder);
  EXPECT_NE(S.arithmetic(BinaryOp::Remainder, Y, X), Remainder);
}

TEST_F(SymbolsTest, UndefinedArithmeticIsUnknown) {
  const Atom Most = Atom::integer(std::numeric_limits<int64_t>::max());
  EXPECT_FALSE(plus(Most, 1).constant());
  EXPECT_FALSE(S.arithmetic(BinaryOp::ShiftLeft, Most, Most).constant());
  EXPECT_FALSE(
      S.arithmetic(BinaryOp::Divide, Most, Atom::integer(0)).constant());
}

TEST_F(SymbolsTest, WhatComesFromALostValueIsLost) {
  EXPECT_TRUE(isLost(S.arithmetic(BinaryOp::Multiply, X, S.lost())));
  EXPECT_FALSE(isLost(S.arithmetic(BinaryOp::Multiply, X, Y)));
}
