#include "frontend/cxx/lower/Lowering.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

using ir::Op;

// The parts of a pack. Numbers are in none of them.
static constexpr llvm::StringLiteral ConstantPart = "constant",
                                     MutablePart = "mutable", LastPart = "last",
                                     TextPart = "text";

/// The types in a call, and its text as far as any lambda.
std::string Intrinsics::spellingOf(const Call &C) const {
  std::string Text;
  const auto Add = [&](QualType T) {
    if (!T.isNull())
      Text += T.getAsString() + " " + T.getCanonicalType().getAsString() + " ";
  };
  const auto AddText = [&](const Expr &E) {
    Text +=
        Lexer::getSourceText(CharSourceRange::getTokenRange(E.getSourceRange()),
                             Sources, Context.getLangOpts())
            .split('[')
            .first;
  };
  Add(C.ObjectType);
  if (C.Whole)
    AddText(*C.Whole);
  for (const Expr *E : C.Arguments) {
    const Expr &Written = *E->IgnoreUnlessSpelledInSource();
    if (!isa<LambdaExpr, CXXDefaultArgExpr>(Written) &&
        !Written.getType().isNull()) {
      Add(Written.getType());
      AddText(Written);
    }
  }
  return Text;
}

Node Intrinsics::pack(const Call &C, ExprList Arguments) {
  return B.let(B.temporary(B.integer(0)), [&](Node Pack) {
    ir::Nodes Steps{B.store(B.field(Pack, TextPart), B.string(spellingOf(C)))},
        Outputs;
    for (const auto [I, E] : enumerate(Arguments)) {
      const QualType T = E->getType();
      const bool IsPointer = T->isPointerType() || T->isArrayType();
      if (symbolNameOf(T) == "number" ||
          isa<clang::StringLiteral>(E->IgnoreImpCasts())) {
        Steps.push_back(Exprs.value(*E));
        continue;
      }
      const bool IsConstant =
          IsPointer && (T->isArrayType() ? elementType(T) : T->getPointeeType())
                           .isConstQualified();
      const Node Slot =
          B.index(B.field(Pack, IsConstant ? ConstantPart : MutablePart),
                  B.integer(static_cast<int64_t>(I)));
      // The library looks at the object in place, and the host reads none of
      // it.
      const Result Given = Exprs.expression(*E);
      Steps.append(
          {B.store(Slot, !Given.IsAddress   ? Given.Code
                         : T->isArrayType() ? B.index(Given.Code, B.integer(0))
                                            : B.move(Given.Code)),
           B.store(B.field(Pack, LastPart), B.load(Slot))});
      if (IsPointer && !IsConstant)
        Outputs.push_back(B.argument(B.load(Slot), ir::Writable));
    }
    Steps.append({B.make(Op::Library, Outputs), Pack});
    return B.sequence(Steps);
  });
}

Node Intrinsics::partOf(const Expr &Given, StringRef Part) {
  return B.load(B.field(Exprs.place(Given), Part));
}

Node Intrinsics::apply(const Api &Row, const Call &C) {
  const auto Emit = [&](const Api &Which, ArrayRef<Node> Given) {
    return B.call(C.Name, B.primitive(Which), Given);
  };
  const bool TakesMany = C.Target->getNumParams() != 0 &&
                         C.Target->parameters().back()->isParameterPack() &&
                         !Row.position(Role::Out);
  const ExprList Fixed =
      ArrayRef(C.Arguments)
          .take_front(TakesMany ? C.Target->getNumParams() - 1
                                : C.Arguments.size());
  ir::Nodes Given;
  for (const Expr *E : Fixed)
    Given.push_back(isa<PackExpansionExpr>(E) && Row.position(Role::Name)
                        ? B.argument(partOf(*E, TextPart))
                        : Calls.argument(*E, /*ByValue=*/true));
  if (Row.position(Role::Out) == Given.size())
    return B.let(B.make(Op::New), [&](Node Answer) {
      Given.push_back(B.argument(Answer, ir::Writable));
      return B.sequence({Emit(Row, Given), B.load(Answer)});
    });
  if (!TakesMany) {
    Given.resize(std::max(Given.size(), Row.Parameters.size()),
                 B.argument(B.integer(0)));
    return Emit(Row, Given);
  }
  ir::Nodes Constants(Given);
  const bool MayWrite = is_contained({"uses", "writes"}, C.Name);
  for (const Expr *E : ArrayRef(C.Arguments).drop_front(Fixed.size())) {
    const bool IsPack = isa<PackExpansionExpr>(E);
    if (IsPack)
      (MayWrite ? Constants : Given)
          .push_back(B.argument(partOf(*E, ConstantPart)));
    Given.push_back(
        B.argument(IsPack ? partOf(*E, MutablePart) : Exprs.value(*E)));
  }
  return B.sequence({Constants.size() == Fixed.size()
                         ? B.nothing()
                         : Emit(readsIntrinsic(), Constants),
                     Emit(Row, Given)});
}

std::optional<Result> Intrinsics::call(const Call &C) {
  if (!C.Target || outermostNamespace(*C.Target) != "gpu_tidy_model" ||
      Declarations::definitionOf(*C.Target))
    return std::nullopt;
  if (const Api *Row = findIntrinsic(C.Name))
    return Result{apply(*Row, C)};
  if (C.Name == "last")
    return Result{partOf(*C.Arguments[0], LastPart)};
  if (C.Name == "is_known")
    return Result{B.negate(
        B.numbered(Op::Is, ir::UnknownShape, Exprs.value(*C.Arguments[0])))};
  if (C.Name == "is_pointer")
    return Result{
        B.numbered(Op::Is, ir::PointerShape, Exprs.value(*C.Arguments[0]))};
  assert(is_contained({"forget", "unknown"}, C.Name) &&
         "an intrinsic that is not known");
  ir::Nodes Steps;
  for (const Expr *E : C.Arguments)
    Steps.push_back(B.make(Op::Escape, Exprs.value(*E)));
  Steps.push_back(B.unknown());
  return Result{B.sequence(Steps)};
}

} // namespace gpu_tidy::cxx
