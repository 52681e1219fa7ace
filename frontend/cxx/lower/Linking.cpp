#include "frontend/cxx/lower/Lowering.h"
#include "frontend/cxx/lower/ModelUnit.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

bool isWrapper(const CXXRecordDecl &Class) {
  return all_of(lineageOf(Class), std::mem_fn(&CXXRecordDecl::field_empty));
}

std::string symbolNameOf(const NamedDecl &D) {
  std::string Name = D.getNameAsString();
  for (const DeclContext *Scope = D.getDeclContext(); Scope;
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
  if (T->isPointerType() || T->isArrayType() || T->isNullPtrType() ||
      isClassNamed(T, "basic_string"))
    return "pointer";
  return recordOf(T) ? nameOf(*recordOf(T)).str() : "";
}

std::string memberNameOf(const FunctionDecl &Method) {
  return isa<CXXConversionDecl>(Method)
             ? "operator " + symbolNameOf(Method.getReturnType())
             : Method.getNameAsString();
}

Linking::Linking(Lowering &Whole, const Model *BeingRead)
    : Lowerer(Whole), BeingRead(BeingRead), Builtins(Whole) {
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

bool Linking::load(const Model *Library) {
  if (!Library || Library->IsFollowed || BeingRead)
    return false;
  if (std::unique_ptr<ModelUnit> &Slot = Loaded[Library]; !Slot)
    Slot = std::make_unique<ModelUnit>(*Library, Unit, Symbols);
  return true;
}

bool Linking::load(const Decl &D) {
  // A test may be written in its library's namespace.
  const FunctionDecl *F = D.getAsFunction();
  const Decl *Definition = F ? Declarations::definitionOf(*F) : &D;
  return !(Definition && inMainFile(*Definition)) && load(modelOf(D));
}

bool Linking::describes(const CXXRecordDecl &Record) {
  return load(Record) &&
         Symbols.defines(memberName(symbolNameOf(Record), DestructorName));
}

const ir::Function *Linking::special(const CXXRecordDecl &Record,
                                     StringRef Name) {
  if (!load(Record))
    return nullptr;
  ir::Symbol Wanted{memberName(symbolNameOf(Record), Name)};
  Wanted.Types.resize(Name == DestructorName ? 0 : 1);
  const ir::Overload *Found = Symbols.find(Wanted);
  return Found && Found->Define ? &Found->Define() : nullptr;
}

static ir::Symbol symbolOf(std::string Name, ExprList Arguments) {
  ir::Symbol Called{std::move(Name)};
  for (const Expr *E : Arguments)
    Called.Types.push_back(
        symbolNameOf(E->isTypeDependent() ? likelyTypeOf(*E) : E->getType()));
  return Called;
}

const ir::Overload *Linking::findMethod(const Call &C, StringRef Name,
                                        ExprList Arguments) {
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(C.Target);
  const CXXRecordDecl *Record = recordOf(C.ObjectType);
  if (!Record && Method)
    Record = Method->getParent()->getDefinition();
  // A model's class may inherit the method from one of the intrinsics' bases.
  if (!Record || (Method && !load(*Method) &&
                  outermostNamespace(*Method) != "gpu_tidy_model"))
    return nullptr;
  for (const CXXRecordDecl *Part : lineageOf(*Record))
    if (load(*Part))
      if (const ir::Overload *Found = Symbols.find(
              symbolOf(memberName(symbolNameOf(*Part), Name), Arguments),
              !Decls.isVisible(*Part)))
        return Found;
  return nullptr;
}

/// What \p Name is an alias of, or else itself. Clang drops the alias of a
/// namespace that it does not know, so this goes by the text.
StringRef Linking::namespaceMeantBy(StringRef Name) {
  const auto [Slot, IsNew] = Namespaces.try_emplace(Name);
  const std::string Head = ("namespace " + Name + " =").str();
  for (unsigned I = 0;
       IsNew && Slot->second.empty() && I != Sources.local_sloc_entry_size();
       ++I)
    if (const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(I);
        Entry.isFile() &&
        Entry.getFile().getFileCharacteristic() == SrcMgr::C_User)
      Slot->second = Entry.getFile()
                         .getContentCache()
                         .getBufferDataIfLoaded()
                         .value_or("")
                         .split(Head)
                         .second.split(';')
                         .first.trim(": \t\r\n");
  return Slot->second.empty() ? Name : Slot->second;
}

const ir::Overload *Linking::findFunction(const Call &C, ExprList Arguments) {
  if (C.Target)
    return load(*C.Target)
               ? Symbols.find(symbolOf(symbolNameOf(*C.Target), Arguments),
                              !Decls.isVisible(*C.Target) ||
                                  !Declarations::definitionOf(*C.Target))
               : nullptr;
  if (C.Candidate && load(*C.Candidate))
    return Symbols.find(symbolOf(symbolNameOf(*C.Candidate), Arguments));
  if (C.Name.empty() ||
      (C.Callee && !isa<RecoveryExpr>(C.Callee->IgnoreParenImpCasts())))
    return nullptr;
  // The command spells a qualified name that nothing declares with underscores.
  SmallVector<StringRef> Parts(split(C.Name, "__"));
  if (Parts.size() > 1 && !modelOfScope(SourceLanguage::Cxx, Parts.front())) {
    const auto Meant = split(namespaceMeantBy(Parts.front()), "::");
    Parts.insert(Parts.erase(Parts.begin()), Meant.begin(), Meant.end());
  }
  erase(Parts, "experimental");
  return !Parts.empty() &&
                 load(modelOfScope(SourceLanguage::Cxx, Parts.front()))
             ? Symbols.find(symbolOf(join(Parts, "::"), Arguments), true)
             : nullptr;
}

Result Linking::emit(const ir::Overload &Chosen, const Call &C,
                     ExprList Arguments) {
  const ir::Function &Modelled = Chosen.Define();
  ir::Nodes Given;
  if (Modelled.Owner)
    Given.push_back(B.named(ir::Op::Argument, C.ObjectName,
                            C.Object ? C.Object : B.make(ir::Op::New),
                            ir::ByReference | ir::Writable));
  const size_t Fixed = Chosen.Types.size();
  // A descriptor that is written in the call is named after what the call
  // makes.
  for (const Expr *E : Arguments.take_front(Fixed))
    Given.push_back(isDescriptor(E->getType()) ? Calls.self(Exprs.place(*E))
                                               : Calls.argument(*E));
  // An argument that is left out is made at the call.
  for (size_t I = Arguments.size(); I < Fixed; ++I) {
    const int64_t Default = Chosen.Defaults.end()[I - Fixed];
    Given.push_back(Calls.self(B.temporary(
        Default == 0 ? Ctors.blank(ir::Op::Zero, {}) : B.integer(Default))));
  }
  if (Chosen.IsVariadic)
    Given.push_back(Calls.self(Builtins.pack(
        C, Arguments.drop_front(std::min(Fixed, Arguments.size())))));
  const ir::Node *Made =
      B.call(C.Name, B.function(Modelled), Given,
             Modelled.ReturnsReference ? ir::ByReference : 0);
  // A function may stand for a method, whose object still has to be made.
  return {C.Object && !Modelled.Owner ? B.sequence({C.Object, Made}) : Made,
          Modelled.ReturnsReference};
}

static ExprList written(ExprList Arguments) {
  return Arguments.take_until(IsaPred<CXXDefaultArgExpr>);
}

std::optional<Result> Linking::call(const Call &C) {
  if (BeingRead)
    return Builtins.call(C);
  const ExprList Arguments = written(C.Arguments);
  const bool IsMethod = C.Object || isa_and_present<CXXMethodDecl>(C.Target);
  const ir::Overload *Chosen =
      IsMethod
          ? findMethod(C, C.Target ? memberNameOf(*C.Target) : C.Name.str(),
                       Arguments)
          : findFunction(C, Arguments);
  if (Chosen && Chosen->Define)
    return emit(*Chosen, C, Arguments);
  const CXXRecordDecl *Record = recordOf(C.ObjectType);
  if (!C.Object || !Record || !describes(*Record))
    return std::nullopt;
  if (C.Operator == OO_Equal)
    return address(Ctors.assign(C.Object, C.ObjectType, *C.Arguments[0]));
  // A view, its owner and the handle that they wrap are all one value.
  if (isa_and_present<CXXConversionDecl>(C.Target))
    return address(C.Object);
  return std::nullopt;
}

Node Linking::construct(Node Place, QualType T, ExprList Arguments) {
  const CXXRecordDecl *Record = recordOf(T);
  if (!Record || !load(*Record))
    return nullptr;
  Call C;
  C.Name = nameOf(*Record);
  C.Object = Place;
  C.ObjectType = T;
  C.ObjectName = Current.Initialising.Name;
  C.Arguments.assign(written(Arguments));
  const ir::Overload *Chosen =
      Symbols.find(symbolOf(symbolNameOf(*Record), C.Arguments));
  return Chosen && Chosen->Define ? emit(*Chosen, C, C.Arguments).Code
                                  : nullptr;
}

std::optional<Result> Linking::operation(const Expr &Whole,
                                         OverloadedOperatorKind Operator,
                                         ExprList Operands) {
  if (!Whole.isTypeDependent() && !isa<RecoveryExpr>(Whole))
    return std::nullopt;
  Call C;
  C.ObjectType = likelyTypeOf(*Operands.front());
  if (!recordOf(C.ObjectType) || !describes(*recordOf(C.ObjectType)))
    return std::nullopt;
  C.Whole = &Whole;
  C.Name = subjectOf(*Operands.front());
  C.Arguments.assign(Operands.drop_front());
  const ir::Overload *Chosen = findMethod(
      C, std::string("operator") + getOperatorSpelling(Operator), C.Arguments);
  if (!(Chosen && Chosen->Define) && Operator != OO_Equal)
    return std::nullopt;
  C.Object = Exprs.place(*Operands.front());
  return Chosen && Chosen->Define
             ? emit(*Chosen, C, C.Arguments)
             : address(Ctors.assign(C.Object, C.ObjectType, *Operands.back()));
}

Result Linking::dispatch(const Call &C, StringRef Method, Result Otherwise) {
  // Each candidate lowers the arguments again, so nesting would multiply.
  if (Loaded.empty() || C.Target || !isUnknown(C.ObjectType) || IsDispatching)
    return Otherwise;
  const SaveAndRestore Dispatching(IsDispatching, true);
  const auto Try = [&](StringRef Class) {
    const ir::Overload *Chosen =
        Symbols.find(symbolOf(memberName(Class, Method), C.Arguments));
    if (!Chosen || !Chosen->Define)
      return;
    const Result Called = emit(*Chosen, C, C.Arguments);
    Otherwise.Code =
        B.branch(Class == AnyWrapperName
                     ? B.numbered(ir::Op::Is, ir::HandleShape, B.move(C.Object))
                     : B.named(ir::Op::Is, Class, B.move(C.Object)),
                 Called.IsAddress == Otherwise.IsAddress ? Called.Code
                 : Called.IsAddress ? B.load(Called.Code)
                                    : B.temporary(Called.Code),
                 Otherwise.Code);
  };
  Try(AnyWrapperName);
  // An argument may load another model.
  for (size_t I = 0; I != Loaded.size(); ++I)
    for_each(Loaded.begin()[I].second->Classes, Try);
  return Otherwise;
}

Node Linking::elementAddress(const Expr &Element) {
  const Expr *E = Element.IgnoreUnlessSpelledInSource();
  const auto *Overloaded = dyn_cast<CXXOperatorCallExpr>(E);
  if (Overloaded ? Overloaded->getOperator() != OO_Subscript
                 : !isa<ArraySubscriptExpr>(E))
    return nullptr;
  const SmallVector<const Expr *> Parts = childrenOf(*E);
  const Expr &Container = **(Parts.end() - 2);
  Call C;
  C.Whole = E;
  C.ObjectType = likelyTypeOf(Container);
  const ir::Overload *First = findMethod(C, "data", {});
  if (!First || !First->Define)
    return nullptr;
  C.Object = Exprs.place(Container);
  const Node Start = emit(*First, C, {}).Code;
  return Exprs.operation(BO_Add, Start, Exprs.value(*Parts.back()));
}

} // namespace gpu_tidy::cxx
