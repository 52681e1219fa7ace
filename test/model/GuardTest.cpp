#include "Assignments.h"
#include "analysis/engine/Paths.h"
#include <gtest/gtest.h>
#include <map>
#include <random>

using namespace gpu_tidy;

TEST(Guard, ConditionsAreIndependent) {
  GuardPool Pool(100);
  for (const Guard Path : assignments({Pool.fresh(), Pool.fresh()}))
    EXPECT_TRUE(Path);
  EXPECT_FALSE(Guard());
}

TEST(Guard, RandomFormulasMatchTheirTruthTables) {
  std::mt19937 Random(1);
  GuardPool Pool(limits::GuardSteps);
  // Bit I of a table says whether the formula holds on path I.
  std::vector<std::pair<Guard, uint32_t>> Formulas;
  std::vector<Guard> Conditions{Pool.fresh()};
  while (Conditions.size() != 5) {
    const GuardPool::Neighbourhood Beside(
        Pool, Conditions[Random() % Conditions.size()]);
    Conditions.push_back(Pool.fresh());
  }
  for (const auto [K, Table] : llvm::enumerate(std::array<uint32_t, 5>{
           0xAAAAAAAA, 0xCCCCCCCC, 0xF0F0F0F0, 0xFF00FF00, 0xFFFF0000}))
    Formulas.emplace_back(Conditions[K], Table);

  const std::vector<Guard> Each = assignments(Conditions);
  std::map<uint32_t, Guard> ByTable;
  for (int Step = 0; Step != 2000; ++Step) {
    const auto [A, OfA] = Formulas[Random() % Formulas.size()];
    const auto [B, OfB] = Formulas[Random() % Formulas.size()];
    const std::array Results{std::pair(A & B, OfA & OfB),
                             std::pair(A | B, OfA | OfB),
                             std::pair(A - B, OfA & ~OfB), std::pair(~A, ~OfA),
                             std::pair((A - B) | (B - A), OfA ^ OfB)};
    const auto [Made, Table] = Formulas.emplace_back(Results[Random() % 5]);
    for (const auto [I, Path] : llvm::enumerate(Each))
      ASSERT_EQ(static_cast<bool>(Made & Path), ((Table >> I) & 1) != 0);
    ASSERT_EQ(ByTable.try_emplace(Table, Made).first->second, Made);
  }
  EXPECT_GT(ByTable.size(), 300U);
}

TEST(Guard, ManyConditionsFitBesideOne) {
  GuardPool Pool(limits::GuardSteps);
  const Guard Low = Pool.fresh(), High = Pool.fresh();
  Guard All = Guard::always(), Last;
  for (int I = 0; I != 200; ++I) {
    const GuardPool::Neighbourhood Beside(Pool, Low);
    All &= Last = Pool.fresh();
  }
  EXPECT_TRUE(All & Low & ~High);
  EXPECT_FALSE(All - Last);
}

TEST(Guard, TheBudgetRunsOutOnAnExponentialDiagram) {
  GuardPool Pool(1000);
  std::vector<Guard> Conditions(80);
  for (Guard &Condition : Conditions)
    Condition = Pool.fresh();
  EXPECT_FALSE(Pool.exhausted());
  Guard Any;
  for (size_t I = 0; I != 40; ++I)
    Any |= Conditions[I] & Conditions[I + 40];
  EXPECT_TRUE(Pool.exhausted());
}

TEST(Value, ReplacingOnEveryPathLeavesOneAtom) {
  Paths P;
  const Guard Branch = P.Pool.fresh();
  Value V = Atom::integer(1);
  V.replace(Branch, Atom::integer(2));
  EXPECT_EQ(V.size(), 2U);
  EXPECT_EQ(V.on(Branch).constant(), 2);
  EXPECT_EQ(V.on(~Branch).constant(), 1);
  V.replace(~Branch, Atom::integer(2));
  EXPECT_EQ(V.constant(), 2);
}
