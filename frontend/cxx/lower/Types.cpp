#include "frontend/cxx/lower/Types.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

StringRef nameOf(const NamedDecl &D) {
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(D))
    return nameOf(*cast<CXXMethodDecl>(D).getParent());
  return D.getIdentifier() ? D.getName() : "";
}

StringRef subjectOf(const Expr &Whole) {
  const Expr *E = Whole.IgnoreImplicit()->IgnoreParenCasts();
  if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
    return nameOf(*Reference->getDecl());
  if (const auto *Lookup = dyn_cast<UnresolvedLookupExpr>(E);
      Lookup && Lookup->getName().isIdentifier())
    return Lookup->getName().getAsIdentifierInfo()->getName();
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return isa<CXXMethodDecl>(Member->getMemberDecl())
               ? subjectOf(*Member->getBase())
               : nameOf(*Member->getMemberDecl());
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E))
    return subjectOf(*Operator->getArg(0));
  if (isa<UnaryOperator, BinaryOperator, ArraySubscriptExpr, CXXMemberCallExpr>(
          E))
    return subjectOf(*cast<Expr>(*E->child_begin()));
  return "";
}

SmallVector<const Expr *> childrenOf(const Expr &E) {
  SmallVector<const Expr *> Children;
  for (const Stmt *Child : E.children())
    // A parenthesised list has no type, so it is never handed out.
    if (const auto *List = dyn_cast_if_present<ParenListExpr>(Child))
      Children.append(childrenOf(*List));
    else if (const auto *Part = dyn_cast_if_present<Expr>(Child))
      Children.push_back(Part);
  return Children;
}

StringRef outermostNamespace(const Decl &D) {
  StringRef Name;
  for (const DeclContext *Scope = D.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      Name = nameOf(*Namespace);
  return Name;
}

const Model *modelOf(const Decl &D) {
  const auto *Outermost = dyn_cast<NamedDecl>(&D);
  for (const DeclContext *Scope = D.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Named = dyn_cast<NamedDecl>(Scope))
      Outermost = Named;
  return Outermost && Outermost->getIdentifier()
             ? modelOfScope(SourceLanguage::Cxx, Outermost->getName())
             : nullptr;
}

std::string cellOf(const FieldDecl &Field) {
  const StringRef Name = nameOf(Field);
  const auto *Owner = dyn_cast<CXXRecordDecl>(Field.getParent());
  if (!Owner || !Owner->hasDefinition() || Owner->getNumBases() == 0)
    return Name.str();
  const bool Hides =
      any_of(drop_begin(lineageOf(*Owner)), [&](const CXXRecordDecl *Base) {
        return any_of(Base->fields(), [&](const FieldDecl *Other) {
          return nameOf(*Other) == Name;
        });
      });
  return Hides ? (nameOf(*Owner) + "::" + Name).str() : Name.str();
}

bool isStandard(const Decl &D) {
  for (const DeclContext *Scope = D.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      if (is_contained({"std", "__gnu_cxx"}, nameOf(*Namespace)))
        return true;
  return false;
}

bool isFramework(const Decl &D) {
  if (!is_contained({"testing", "Catch", "doctest"}, outermostNamespace(D)))
    return false;
  // Tests may be written in their framework's namespace.
  const SourceManager &Sources = D.getASTContext().getSourceManager();
  const SourceLocation At = Sources.getExpansionLoc(D.getLocation());
  const StringRef File = sys::path::filename(Sources.getFilename(At));
  return Sources.isInSystemHeader(At) ||
         (!Sources.isWrittenInMainFile(At) &&
          any_of(ArrayRef<StringRef>{"gtest", "gmock", "catch", "doctest"},
                 [&](StringRef Start) { return File.starts_with(Start); }));
}

/// The class or class template that \p T names, defined or not.
static const CXXRecordDecl *declarationOf(QualType T) {
  if (T.isNull())
    return nullptr;
  T = T.getNonReferenceType();
  if (const CXXRecordDecl *Record = T->getAsCXXRecordDecl())
    return Record;
  const auto *Named = T.getCanonicalType()->getAs<TemplateSpecializationType>();
  const auto *Undeduced =
      dyn_cast<DeducedTemplateSpecializationType>(T.getTypePtr());
  const auto *Template = dyn_cast_if_present<ClassTemplateDecl>(
      Named       ? Named->getTemplateName().getAsTemplateDecl()
      : Undeduced ? Undeduced->getTemplateName().getAsTemplateDecl()
                  : nullptr);
  // The others are followed by their arguments, which are not known.
  if (Template && !Named &&
      (!modelOf(*Template) || !Template->getTemplatedDecl()->hasDefinition()))
    return nullptr;
  return Template ? Template->getTemplatedDecl() : nullptr;
}

const CXXRecordDecl *recordOf(QualType T) {
  const CXXRecordDecl *Record = declarationOf(T);
  return Record ? Record->getDefinition() : nullptr;
}

bool isClassNamed(QualType T, StringRef Name) {
  const CXXRecordDecl *Record = declarationOf(T);
  return Record && nameOf(*Record) == Name;
}

Shape shapeOf(QualType T) {
  const CXXRecordDecl *Record = declarationOf(T);
  if (!Record || Record->isLambda())
    return Record ? Shape::Scalar : Shape::Own;
  const StringRef Name = nameOf(*Record);
  if (Name == MissingTypeName)
    return Shape::Scalar;
  if (isFramework(*Record))
    return Name == "AssertionResult" ? Shape::Scalar : Shape::Inert;
  if (!isStandard(*Record))
    return Shape::Own;
  return StringSwitch<Shape>(Name)
      .Cases({"vector", "deque", "list", "stack", "set", "unordered_set",
              "initializer_list"},
             Shape::Sequence)
      .Case("array", Shape::Array)
      .Cases({"map", "unordered_map"}, Shape::Map)
      .Case("pair", Shape::Pair)
      .Case("tuple", Shape::Tuple)
      .Case("optional", Shape::Optional)
      .Cases(
          {"unique_ptr", "shared_ptr", "__shared_ptr", "__shared_ptr_access"},
          Shape::Pointer)
      .Case("span", Shape::View)
      .Cases({"thread", "jthread"}, Shape::Thread)
      .Cases({"function", "move_only_function", "_Bind", "_Bound",
              "reference_wrapper", "__normal_iterator", "__wrap_iter",
              "basic_string", "exception_ptr", "atomic", "__atomic_base"},
             Shape::Scalar)
      // A library's copy of the standard one has additions of its own.
      .Default(modelOf(*Record) ? Shape::Own : Shape::Inert);
}

static ArrayRef<TemplateArgument> templateArguments(QualType T) {
  if (T.isNull())
    return {};
  T = T.getNonReferenceType().getCanonicalType();
  if (const auto *Instance =
          dyn_cast_if_present<ClassTemplateSpecializationDecl>(
              T->getAsCXXRecordDecl()))
    return Instance->getTemplateArgs().asArray();
  const auto *Named = T->getAs<TemplateSpecializationType>();
  return Named ? Named->template_arguments() : ArrayRef<TemplateArgument>();
}

QualType typeArgument(QualType T, unsigned Position) {
  ArrayRef<TemplateArgument> Arguments = templateArguments(T);
  if (Arguments.size() == 1 && Arguments[0].getKind() == TemplateArgument::Pack)
    Arguments = Arguments[0].getPackAsArray();
  return Position < Arguments.size() &&
                 Arguments[Position].getKind() == TemplateArgument::Type
             ? Arguments[Position].getAsType()
             : QualType();
}

std::optional<int64_t> fixedLength(QualType T) {
  if (const auto *Array =
          dyn_cast_if_present<ConstantArrayType>(T->getAsArrayTypeUnsafe()))
    return Array->getSExtSize();
  const ArrayRef<TemplateArgument> Arguments = templateArguments(T);
  if (shapeOf(T) == Shape::Array && Arguments.size() == 2 &&
      Arguments[1].getKind() == TemplateArgument::Integral)
    return Arguments[1].getAsIntegral().tryExtValue();
  return std::nullopt;
}

QualType withoutPointer(QualType T) {
  return T->isPointerType() ? T->getPointeeType() : T;
}

QualType elementType(QualType T) {
  const clang::ArrayType *Array = T->getAsArrayTypeUnsafe();
  return Array ? Array->getElementType() : typeArgument(T, 0);
}

static std::pair<const Descriptor *, const FieldDecl *> describe(QualType T) {
  const RecordDecl *Record =
      T.isNull() ? nullptr : T->getBaseElementTypeUnsafe()->getAsRecordDecl();
  const Descriptor *Known = Record ? findDescriptor(nameOf(*Record)) : nullptr;
  if (!Known)
    return {};
  for (const FieldDecl *Field : Record->fields())
    if (is_contained(Known->LimitFields, nameOf(*Field)))
      return {Known, Field};
  return {Known->Outdated, nullptr};
}

const Descriptor *descriptorOf(QualType T) { return describe(T).first; }

const FieldDecl *limitOf(QualType T) { return describe(T).second; }

static bool isMereCopy(const FieldDecl &Field) {
  const Descriptor *Known = descriptorOf(Field.getType());
  return Known && nameOf(Field) == Known->MereCopyField;
}

bool containsDescriptor(QualType T) {
  if (T.isNull() || isDescriptor(T))
    return !T.isNull();
  if (shapeOf(T) == Shape::Array)
    return containsDescriptor(elementType(T));
  const RecordDecl *Record = T->getBaseElementTypeUnsafe()->getAsRecordDecl();
  return Record && shapeOf(T) == Shape::Own &&
         any_of(Record->fields(), [](const FieldDecl *Field) {
           return !Field->isInvalidDecl() && !isMereCopy(*Field) &&
                  containsDescriptor(Field->getType());
         });
}

int64_t widthOf(QualType T, const ASTContext &Context) {
  return !T.isNull() && !T->isDependentType() && T->isBuiltinType() &&
                 T->isArithmeticType()
             ? Context.getTypeSizeInChars(T).getQuantity()
             : 0;
}

bool isStatus(QualType T) {
  const EnumDecl *Enum = T->getAsEnumDecl();
  return Enum && is_contained({"cudaError", "cudaError_enum", "hipError_t",
                               "ur_result_t", "_ze_result_t"},
                              nameOf(*Enum));
}

bool isUnknown(QualType T) {
  return T.isNull() || isClassNamed(T, MissingTypeName) ||
         (T->isDependentType() && !T->isPointerType() && !T->isArrayType() &&
          !recordOf(T));
}

SmallVector<const CXXRecordDecl *> lineageOf(const CXXRecordDecl &Record) {
  SmallVector<const CXXRecordDecl *> Lineage{&Record};
  for (size_t I = 0; I != Lineage.size(); ++I)
    for (const CXXBaseSpecifier &Specifier : Lineage[I]->bases())
      if (const CXXRecordDecl *Base = recordOf(Specifier.getType());
          Base && !is_contained(Lineage, Base))
        Lineage.push_back(Base);
  return Lineage;
}

bool accepts(const FunctionDecl &F, size_t ArgumentCount) {
  const bool Unbounded =
      F.isVariadic() ||
      (!F.param_empty() && F.parameters().back()->isParameterPack());
  return ArgumentCount >= F.getMinRequiredArguments() &&
         (Unbounded || ArgumentCount <= F.getNumParams());
}

static const CXXMethodDecl *asMethod(const Decl *Member) {
  return dyn_cast_if_present<CXXMethodDecl>(Member->getAsFunction());
}

const CXXMethodDecl *findMethod(const CXXRecordDecl &Record, StringRef Name,
                                size_t ArgumentCount) {
  for (const CXXRecordDecl *Class : lineageOf(Record))
    for (const Decl *Member : Class->decls())
      if (const CXXMethodDecl *Method = asMethod(Member);
          Method && Method->getIdentifier() && Method->getName() == Name &&
          accepts(*Method, ArgumentCount))
        return Method;
  return nullptr;
}

const CXXMethodDecl *callOperatorOf(const CXXRecordDecl &Record) {
  SmallVector<const CXXMethodDecl *> Found;
  for (const Decl *Member : Record.decls())
    if (const CXXMethodDecl *Method = asMethod(Member);
        Method && Method->getOverloadedOperator() == OO_Call)
      Found.push_back(Method);
  return Found.size() == 1 ? Found.front() : nullptr;
}

} // namespace gpu_tidy::cxx
