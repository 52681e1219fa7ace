#include "frontend/cxx/lower/Lowering.h"
#include "frontend/cxx/lower/ModelUnit.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

std::string symbolNameOf(const NamedDecl &D) {
  const NamedDecl *Named = &D;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&D))
    Named = Constructor->getParent();
  std::string Name = Named->getNameAsString();
  for (const DeclContext *Scope = Named->getDeclContext(); Scope;
       Scope = Scope->getParent()) {
    const auto *Outer = dyn_cast<NamedDecl>(Scope);
    // Names move in and out of these from release to release.
    if (Outer && !Scope->isInlineNamespace() &&
        !is_contained({"", "experimental"}, nameOf(*Outer)))
      Name.insert(0, (nameOf(*Outer) + "::").str());
  }
  return Name;
}

std::string symbolNameOf(QualType T) {
  if (isUnknown(T))
    return "";
  T = T.getNonReferenceType();
  if (T->isArithmeticType() || T->isEnumeralType())
    return "number";
  if (T->isPointerType() || T->isArrayType() || T->isNullPtrType())
    return "pointer";
  return recordOf(T) ? nameOf(*recordOf(T)).str() : "";
}

Linking::Linking(Lowering &Whole, const Model *BeingRead)
    : Lowerer(Whole), BeingRead(BeingRead) {
  for (const auto &[Name, Row] : Options.Wrappers)
    Symbols.alias(Name, *Row);
}

Linking::~Linking() = default;

const Api *Linking::wrappedBy(StringRef Name,
                              const FunctionDecl *Declared) const {
  if (!Symbols.hasAliases())
    return nullptr;
  const ir::Primitive *Meant =
      Symbols.aliasOf(Declared ? symbolNameOf(*Declared) : Name);
  return Meant ? &Api::of(*Meant) : nullptr;
}

bool Linking::isInLibrary(const Decl &D) {
  if (!modelOf(D))
    return false;
  const FileID File =
      Sources.getFileID(Sources.getExpansionLoc(D.getLocation()));
  const auto [Slot, IsNew] = LibraryHeaders.try_emplace(File, false);
  for (SourceLocation At = Sources.getIncludeLoc(File);
       IsNew && !Slot->second && At.isValid();
       At = Sources.getIncludeLoc(Sources.getFileID(At))) {
    const auto [In, Offset] = Sources.getDecomposedExpansionLoc(At);
    const StringRef Written = Sources.getBufferData(In).substr(Offset + 1);
    Slot->second =
        modelOfHeader(Written.take_front(Written.find_first_of(">\"\n"))) !=
        nullptr;
  }
  return Slot->second;
}

void Linking::load(const Model &Library) {
  if (std::unique_ptr<ModelUnit> &Slot = Loaded[&Library]; !Slot)
    Slot = std::make_unique<ModelUnit>(Library, Unit, Symbols);
}

Node Linking::call(const NamedDecl &Callee, Node Object, ExprList Arguments) {
  const Model *Library = modelOf(Callee);
  if (!Library || Library->IsFollowed || Library == BeingRead ||
      !holdsWord(Library->Text, nameOf(Callee)))
    return nullptr;
  load(*Library);
  Arguments = Arguments.take_until(IsaPred<CXXDefaultArgExpr>);
  ir::Symbol Called{symbolNameOf(Callee)};
  for (const Expr *E : Arguments)
    Called.Types.push_back(symbolNameOf(E->getType()));
  const ir::Function *Modelled = Symbols.find(Called);
  if (!Modelled)
    return nullptr;

  ir::Nodes Given;
  if (Modelled->Owner && Object)
    Given.push_back(Calls.self(Object));
  // A descriptor that is written in the call is named after what the call
  // makes.
  for (const Expr *E : Arguments)
    Given.push_back(isDescriptor(E->getType()) ? Calls.self(Exprs.place(*E))
                                               : Calls.argument(*E));
  // An argument that is left out is all zeros, and is made at the call.
  while (Given.size() < Modelled->Parameters.size())
    Given.push_back(Calls.self(B.temporary(Ctors.blank(ir::Op::Zero, {}))));
  return B.call(nameOf(Callee), B.function(*Modelled), Given);
}

} // namespace gpu_tidy::cxx
