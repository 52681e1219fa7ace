/// \file
/// Calls to the GPU APIs, and kernel launches, however they are spelled.

#include "frontend/cxx/lower/Kernels.h"
#include "frontend/cxx/lower/Lowering.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

using ir::Op;

Node CallSites::apiNamed(StringRef Name, const FunctionDecl *Declared) {
  const Api *Row = Links.wrappedBy(Name, Declared);
  // The file's own function of that name is a mock or a lookalike.
  if (!Row && Declared) {
    const FunctionDecl *Definition = Declarations::definitionOf(*Declared);
    const bool IsGlobal =
        Declared->isExternC() ||
        Declared->getDeclContext()->getRedeclContext()->isTranslationUnit();
    if ((Definition && inMainFile(*Definition)) ||
        isa<CXXMethodDecl>(Declared) || (!IsGlobal && Definition))
      return nullptr;
  }
  if (!Row)
    Row = findApi(Name);
  return Row ? B.primitive(*Row,
                           usesPerThreadStream(Name) ? PerThreadStream : 0)
             : nullptr;
}

/// The project's own function may merely be named like the vendor's.
bool CallSites::isVendorFunction(StringRef Name, const FunctionDecl *Declared) {
  return familyOf(Name) &&
         (!Declared || !Decls.isVisible(*Declared) || Declared->isImplicit() ||
          (Declared->isExternC() && !Declarations::definitionOf(*Declared)));
}

Node CallSites::launch(const Expr &Kernel, Node Stream, ExprList Arguments) {
  ir::Nodes Operands{B.argument(Exprs.value(Kernel)), B.argument(Stream)};
  for (const Expr *Given : Arguments)
    Operands.push_back(argument(*Given, /*ByValue=*/true));
  for (const Expr *Managed : managedWrittenBy(Kernel))
    Operands.push_back(B.argument(Exprs.place(*Managed)));
  return B.call("", B.primitive(launchIntrinsic()), Operands);
}

/// The API function that a pointer is named or typed after, as those are which
/// `dlsym` fills in.
static const Api *rowOfPointer(const Expr *Callee) {
  const auto *Pointer = dyn_cast_if_present<DeclaratorDecl>(
      Callee ? Callee->getReferencedDeclOfCallee() : nullptr);
  if (!Pointer || isa<FunctionDecl, ParmVarDecl>(Pointer))
    return nullptr;
  const Api *Row =
      isa<FieldDecl>(Pointer) ? findApi(nameOf(*Pointer)) : nullptr;
  forEachWord(Pointer->getType().getAsString(), [&](StringRef Word) {
    if (!Row && !Word.ends_with("_t"))
      Row = findApiWithin(Word);
  });
  return Row;
}

std::optional<Result> CallSites::gpuCall(const Call &C) {
  const ExprList Given = C.Arguments;
  if (const Api *Row = rowOfPointer(C.Callee))
    return Result{
        B.call(Row->Name, B.primitive(*Row), arguments(C, /*ByValue=*/true))};
  const bool IsFree =
      !C.Object && (C.Target || !C.Callee ||
                    isa<RecoveryExpr>(C.Callee->IgnoreParenImpCasts()));
  if (!IsFree && !Links.wrappedBy(C.Name, C.Target))
    return std::nullopt;
  if (Node Modelled = apiNamed(C.Name, C.Target)) {
    if (Links.beingRead() && Current.Unused == C.Whole)
      Modelled = B.primitive(*Modelled->Known, Modelled->Int | CannotFail);
    return Result{B.call(C.Name, Modelled, arguments(C, /*ByValue=*/true))};
  }

  if (C.Name == "hipLaunchKernelGGL" && Given.size() >= 5)
    return Result{
        launch(*Given[0], Exprs.value(*Given[4]), Given.drop_front(5))};
  if (C.Name == "hipExtLaunchKernelGGL" && Given.size() >= 8)
    return Result{B.sequence(
        {launch(*Given[0], Exprs.value(*Given[4]), Given.drop_front(8)),
         B.call("hipEventRecord", B.primitive(*findApi("hipEventRecord")),
                {argument(*Given[6], /*ByValue=*/true),
                 argument(*Given[4], /*ByValue=*/true)})})};
  if (C.Name == "cudaLaunchKernelEx" && Given.size() >= 2)
    return Result{B.sequence(
        {launch(*Given[1], B.load(B.field(Exprs.value(*Given[0]), "stream")),
                Given.drop_front(2)),
         B.make(Op::Library, {}, ir::ReturnsStatus)})};
  if (C.Name.starts_with("make_") && C.Name.ends_with("PitchedPtr") &&
      !Given.empty())
    return address(B.let(B.make(Op::New), [&](Node Pitched) {
      return B.sequence(
          {B.store(B.field(Pitched, "ptr"), Exprs.value(*Given[0])), Pitched});
    }));

  // A missing macro that is given an API's name, a message and its arguments.
  if (!C.Target && !Given.empty()) {
    const auto *Named = dyn_cast<DeclRefExpr>(Given[0]->IgnoreParenImpCasts());
    const Api *Row = Named ? findApi(nameOf(*Named->getDecl())) : nullptr;
    Call Inner = C;
    Inner.Arguments.assign(Given.drop_front().drop_while(
        [](const Expr *E) { return isa<clang::StringLiteral>(E); }));
    if (Row && Row->withArity(Inner.Arguments.size())) {
      const Node Made =
          B.call(Row->Name, B.primitive(*Row), arguments(Inner, true));
      return Result{B.call(C.Name, B.unknown(), B.argument(Made))};
    }
  }

  if (isVendorFunction(C.Name, C.Target)) {
    const bool HasStatus = !C.Target || isStatus(C.Target->getReturnType());
    return Result{B.named(Op::Library, C.Name, arguments(C, /*ByValue=*/true),
                          HasStatus ? ir::ReturnsStatus : 0)};
  }
  return std::nullopt;
}

} // namespace gpu_tidy::cxx
