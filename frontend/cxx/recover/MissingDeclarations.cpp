#include "frontend/cxx/recover/MissingDeclarations.h"
#include "frontend/cxx/StandIns.h"
#include "frontend/cxx/lower/Types.h"
#include "frontend/cxx/scan/Tokens.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Scope.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {
namespace {

/// The source text on either side of a name.
struct Surroundings {
  StringRef Before, After;
};

class MissingDeclarations final : public ExternalSemaSource {
public:
  explicit MissingDeclarations(Sema &S)
      : Context(S.getASTContext()), Global(*Context.getTranslationUnitDecl()) {}

  bool LookupUnqualified(LookupResult &Result, Scope *In) override;

private:
  NamedDecl *declare(IdentifierInfo &Identifier, Surroundings Around);
  NamedDecl *declareVariable(IdentifierInfo &Name);
  QualType typeNamed(StringRef Name) const;
  NamedDecl *declareType(IdentifierInfo &Name);
  NamedDecl *declareFunction(IdentifierInfo &Name, QualType Status);
  NamedDecl *declareConstant(IdentifierInfo &Name, QualType Status);

  ASTContext &Context;
  TranslationUnitDecl &Global;
  /// These join no scope, so a real declaration that comes later wins.
  DenseMap<const IdentifierInfo *, NamedDecl *> Declared;
};

} // namespace

static bool endsInWord(StringRef Text, ArrayRef<StringRef> Words) {
  return is_contained(
      Words, Text.substr(Text.rtrim("abcdefghijklmnopqrstuvwxyz_").size()));
}

static bool isDriverType(StringRef Name) {
  return Name.size() > 2 && Name.starts_with("CU") && isLower(Name[2]);
}

static bool looksLikeType(StringRef Name, Surroundings Around,
                          const Scope *In) {
  const auto [Before, After] = Around;
  if (After.starts_with("::") || After.starts_with("<") ||
      After.starts_with("."))
    return false;
  if (In && In->isClassInheritanceScope() && !Before.ends_with("<") &&
      !Before.ends_with(","))
    return true;
  if (Name.ends_with("_t") || isDriverType(Name) || After.starts_with("{") ||
      endsInWord(Before, {"const", "public", "new", "typedef"}))
    return true;
  const StringRef Declarator = After.ltrim("*& \t");
  const bool IsPointer = Declarator.size() != After.size();
  if (!IsPointer && !After.empty() &&
      (isAlpha(After.front()) || After.front() == '_'))
    return true;
  if (IsPointer && (Declarator.starts_with(")") || Declarator.starts_with(">")))
    return true;
  // `a * b` is a product, except where only a declaration can start.
  const bool StartsDeclaration =
      Before.empty() || StringRef(";{}").contains(Before.back()) ||
      (In && In->isFunctionPrototypeScope()) ||
      endsInWord(Before, {"static", "inline", "extern"});
  const bool Follows = Before.ends_with(",") ||
                       (Before.ends_with("<") && !Before.ends_with("<<"));
  const bool IsNamedLikeValue =
      familyOf(Name) || none_of(Name, isLower) ||
      (Name.size() > 1 && Name[0] == 'k' && isUpper(Name[1]));
  const bool IsTemplateArgument =
      !IsNamedLikeValue && Follows &&
      ((After.starts_with(">") && !After.starts_with(">>>")) ||
       (After.starts_with(",") && Before.ends_with("<") &&
        isWordCharacter(Before.drop_back().back())));
  const bool IsUnnamedParameter =
      In && In->isFunctionPrototypeScope() &&
      (Before.ends_with("(") || Before.ends_with(",")) &&
      (Declarator.starts_with(",") || Declarator.starts_with(")"));
  const bool IsAlias = Before.ends_with("=") &&
                       Before.rsplit('\n').second.ltrim().starts_with("using ");
  return (StartsDeclaration && IsPointer && !Declarator.empty() &&
          isWordCharacter(Declarator.front())) ||
         IsTemplateArgument || IsUnnamedParameter || IsAlias;
}

/// The API that a function, a type or a constant is named after.
static std::optional<Family> vendorOf(StringRef Name) {
  if (Name.starts_with("CUDA_") || Name.starts_with("CU_"))
    return Family::Driver;
  if (Name.starts_with("UR_"))
    return Family::UnifiedRuntime;
  if (Name.starts_with("ZE_") || Name.starts_with("ZES_") ||
      Name.starts_with("ZET_"))
    return Family::LevelZero;
  return familyOf(Name);
}

QualType MissingDeclarations::typeNamed(StringRef Name) const {
  for (const NamedDecl *D : Global.lookup(&Context.Idents.get(Name)))
    if (const auto *Type = dyn_cast<TypeDecl>(D))
      return Context.getTypeDeclType(Type);
  return {};
}

NamedDecl *MissingDeclarations::declareType(IdentifierInfo &Name) {
  const QualType Missing = typeNamed(MissingTypeName);
  return Missing.isNull()
             ? nullptr
             : TypedefDecl::Create(Context, &Global, {}, {}, &Name,
                                   Context.getTrivialTypeSourceInfo(Missing));
}

NamedDecl *MissingDeclarations::declareFunction(IdentifierInfo &Name,
                                                QualType Status) {
  FunctionProtoType::ExtProtoInfo Signature;
  Signature.Variadic = true;
  const QualType Type = Context.getFunctionType(Status, {}, Signature);
  return FunctionDecl::Create(Context, &Global, {}, {}, &Name, Type,
                              Context.getTrivialTypeSourceInfo(Type),
                              SC_Extern);
}

NamedDecl *MissingDeclarations::declareConstant(IdentifierInfo &Name,
                                                QualType Status) {
  // Distinct from each other and from the real ones. The lowest bit is clear,
  // as it is the one flag that the model reads.
  constexpr uint32_t Mask = 0x0ffffffe, Base = 0x10000000;
  const APSInt Number(APInt(32, (xxh3_64bits(Name.getName()) & Mask) | Base),
                      false);
  const bool IsError = Name.getName().contains_insensitive("error");
  EnumDecl *Owner = Status->getAsEnumDecl();
  return Owner ? EnumConstantDecl::Create(Context, Owner, {}, &Name,
                                          IsError ? Status : Context.IntTy,
                                          nullptr, Number)
               : nullptr;
}

NamedDecl *MissingDeclarations::declareVariable(IdentifierInfo &Name) {
  const QualType Missing = typeNamed(MissingTypeName);
  return Missing.isNull()
             ? nullptr
             : VarDecl::Create(Context, &Global, {}, {}, &Name, Missing,
                               Context.getTrivialTypeSourceInfo(Missing),
                               SC_Extern);
}

NamedDecl *MissingDeclarations::declare(IdentifierInfo &Identifier,
                                        Surroundings Around) {
  const StringRef Name = Identifier.getName();
  if (Around.After.starts_with("::") ||
      (Around.After.starts_with("<") && !Around.After.starts_with("< ") &&
       !Around.After.starts_with("<=") && !Around.After.starts_with("<< ")))
    return nullptr;
  const std::optional<Family> Vendor = vendorOf(Name);
  const QualType Status =
      Vendor ? typeNamed(statusTypeOf(*Vendor)) : QualType();
  // Clang keeps any other unknown call as it was written, which is best.
  if (Around.After.starts_with("(") || findApi(Name) ||
      (familyOf(Name) && (Around.Before.ends_with("bind(") ||
                          Around.Before.rtrim("(&").ends_with("decltype"))))
    return familyOf(Name) && !Status.isNull()
               ? declareFunction(Identifier, Status)
               : nullptr;
  return Status.isNull() || Around.After.starts_with(".")
             ? declareVariable(Identifier)
             : declareConstant(Identifier, Status);
}

bool MissingDeclarations::LookupUnqualified(LookupResult &Result, Scope *In) {
  IdentifierInfo *Name = Result.getLookupName().getAsIdentifierInfo();
  if (!Name || Result.getLookupKind() != Sema::LookupOrdinaryName ||
      Result.isForRedeclaration() || Result.getNameLoc().isInvalid())
    return false;
  const SourceManager &Sources = Context.getSourceManager();
  if (Sources.isInSystemHeader(Sources.getExpansionLoc(Result.getNameLoc())))
    return false;

  const auto [File, Offset] =
      Sources.getDecomposedSpellingLoc(Result.getNameLoc());
  const StringRef Text = Sources.getBufferData(File);
  const Surroundings Around{
      Text.take_front(Offset).rtrim(),
      Text.substr(Offset + Name->getLength()).ltrim(" \t\r\n\\")};
  NamedDecl *Found = Declared.lookup(Name);
  if (!isa_and_present<TypeDecl>(Found) &&
      looksLikeType(Name->getName(), Around, In))
    Found = declareType(*Name);
  else if (!Found || (isa<VarDecl>(Found) && Around.After.starts_with("(")))
    Found = declare(*Name, Around);
  if (!Found)
    return false;
  Found->setImplicit();
  Declared[Name] = Found;
  Result.addDecl(Found);
  return true;
}

void declareMissingNames(Sema &S) {
  S.addExternalSource(makeIntrusiveRefCnt<MissingDeclarations>(S));
}

} // namespace gpu_tidy::cxx
