#include "analysis/engine/Interpreter.h"

using namespace llvm;

namespace gpu_tidy {

using ir::BinaryOp;
using ir::Node;

Value Operators::binary(BinaryOp Kind, Atom Left, Atom Right) {
  // A wrapper around one status or handle compares as what it wraps.
  for (Atom *Side : {&Left, &Right})
    if (Side->Is == Atom::Object && M.pointee(*Side).Members.size() == 1)
      *Side = M.load(*M.pointee(*Side).Members.front().second)
                  .single()
                  .value_or(*Side);
  Cell *LeftCell = Left.get<Cell>(), *RightCell = Right.get<Cell>();
  if (LeftCell && RightCell && Kind != BinaryOp::Add) {
    if (!LeftCell->isElement() || LeftCell->Parent != RightCell->Parent)
      return Kind == BinaryOp::Equal ? Atom::integer(Left == Right) : S.lost();
    Left = LeftCell->Key;
    Right = RightCell->Key;
  } else if (Kind == BinaryOp::Add && (LeftCell || RightCell)) {
    return Atom::of(LeftCell ? M.advance(*LeftCell, Right)
                             : M.advance(*RightCell, Left));
  } else if (Kind == BinaryOp::Subtract && LeftCell) {
    return Atom::of(
        M.advance(*LeftCell, S.arithmetic(Kind, Atom::integer(0), Right)));
  }
  if (Kind < BinaryOp::Equal)
    return S.arithmetic(Kind, Left, Right);

  for (const Atom Side : {Left, Right})
    if (Symbol *Unknown = Side.get<Symbol>())
      Unknown->IsCompared = true;
  LastComparison.IsConcrete &=
      Left.Target == Right.Target || (Left.constant() && Right.constant());
  const auto [Low, High] = std::minmax(Left.Number, Right.Number);
  LastComparison.Distance =
      std::max(LastComparison.Distance,
               static_cast<uint64_t>(High) - static_cast<uint64_t>(Low));
  if (Kind == BinaryOp::Equal) {
    // A table of cases gives each call's status.
    for (const auto &[Got, Wanted] :
         {std::pair(Left, Right), std::pair(Right, Left)})
      if (const Symbol *Listed = Wanted.get<Symbol>();
          Listed && Listed->From == Symbol::Input)
        Run.Status.expectAnything(Got);
    return Value::boolean(S.equal(Left, Right));
  }
  if (Kind == BinaryOp::UnsignedLess) {
    if (Left.Is == Atom::Int && Right.Is == Atom::Int)
      return Atom::integer(static_cast<uint64_t>(Left.Number) <
                           static_cast<uint64_t>(Right.Number));
    S.assumeUnsigned(Left);
    S.assumeUnsigned(Right);
  }
  return Value::boolean(S.less(Left, Right));
}

Value Operators::binary(const Node &N) {
  const auto Kind = static_cast<BinaryOp>(N.Int);
  const Value Left = Run.evaluate(N[0]);
  const Value Right = Run.evaluate(N[1]);
  if (Kind == BinaryOp::Equal) {
    Run.Status.test(Left, N, Right.constant());
    Run.Status.test(Right, N, Left.constant());
  }
  if (Kind >= BinaryOp::Equal)
    LastComparison = {/*IsConcrete=*/true, 0};
  if (Left.size() * Right.size() > limits::StoredAlternatives)
    return S.lost();
  // Sizes that are computed from unknowns need not be told apart by path.
  const auto IsSymbol = [](const Alternative &A) {
    return A.What.Is == Atom::Symbol;
  };
  if (Kind > BinaryOp::Subtract && Kind < BinaryOp::Equal &&
      Left.size() * Right.size() > 1 &&
      (any_of(Left, IsSymbol) || any_of(Right, IsSymbol))) {
    Atom Merged = S.derive(N.Int, {});
    for (const Alternative &A : concat<const Alternative>(Left, Right))
      Merged = S.derive(N.Int, Merged, A.What);
    return Merged;
  }
  return P.map(Left, [&](Atom L) {
    return P.map(Right, [&](Atom R) { return binary(Kind, L, R); });
  });
}

} // namespace gpu_tidy
