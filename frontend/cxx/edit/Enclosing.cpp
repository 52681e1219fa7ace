#include "frontend/cxx/edit/Enclosing.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

static bool holds(const Decl &D, SourceLocation Point) {
  const SourceManager &Sources = D.getASTContext().getSourceManager();
  const CharSourceRange Text = Sources.getExpansionRange(D.getSourceRange());
  return Text.getBegin() <= Point && Point <= Text.getEnd() &&
         Sources.isWrittenInSameFile(Text.getBegin(), Point);
}

void Enclosing::addMembers(const DeclContext &Scope, ByEnd &Into) const {
  const SourceManager &Sources = Context.getSourceManager();
  for (const Decl *D : Scope.noload_decls()) {
    if (const auto *Friend = dyn_cast<FriendDecl>(D))
      D = Friend->getFriendDecl();
    if (const auto *Template = dyn_cast_if_present<TemplateDecl>(D))
      D = Template->getTemplatedDecl();
    if (!D || D->isImplicit())
      continue;
    // These may hold whole files, by including them.
    if (isa<NamespaceDecl, LinkageSpecDecl>(D))
      addMembers(*cast<DeclContext>(D), Into);
    else if (isa<DeclaratorDecl, RecordDecl>(D))
      Into.try_emplace(Sources.getExpansionRange(D->getEndLoc()).getEnd(),
                       cast<NamedDecl>(D));
  }
}

const NamedDecl *Enclosing::findIn(const DeclContext &Scope,
                                   SourceLocation Point) {
  const auto [Slot, IsNew] = Members.try_emplace(&Scope);
  if (IsNew)
    addMembers(Scope, Slot->second);
  const auto Next = Slot->second.lower_bound(Point);
  if (Next == Slot->second.end() || !holds(*Next->second, Point))
    return nullptr;
  const NamedDecl *Outer = Next->second;
  const auto *Record = dyn_cast<RecordDecl>(Outer);
  const NamedDecl *Inner = Record ? findIn(*Record, Point) : nullptr;
  return Inner ? Inner : Outer;
}

const NamedDecl *Enclosing::declaration(SourceLocation Point) {
  return findIn(*Context.getTranslationUnitDecl(),
                Context.getSourceManager().getExpansionLoc(Point));
}

/// "Suite.Name" for TEST(Suite, Name), and "name" for TEST_CASE("name", ...).
static std::string testName(StringRef Invocation) {
  const auto [Macro, Arguments] = Invocation.split('(');
  if (Arguments.contains('"'))
    return Arguments.split('"').second.split('"').first.str();
  const auto [First, Rest] = Arguments.rsplit(')').first.split(',');
  // A template's further arguments are types, and that list may grow.
  if (Rest.empty() || Macro.contains("TEMPLATE"))
    return First.trim().str();
  return (First.trim() + "." + Rest.split(',').first.trim()).str();
}

std::string Enclosing::name(SourceLocation Point) {
  const NamedDecl *D = declaration(Point);
  if (const auto *Field = dyn_cast_if_present<FieldDecl>(D))
    D = Field->getParent();
  if (!D || (isa<VarDecl>(D) && D->getLocation() == Point))
    return "";
  const SourceManager &Sources = Context.getSourceManager();
  if (D->getLocation().isMacroID())
    return testName(
        Lexer::getSourceText(Sources.getExpansionRange(D->getLocation()),
                             Sources, Context.getLangOpts()));
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  Policy.AnonymousTagLocations = false;
  std::string Name;
  raw_string_ostream OS(Name);
  D->printQualifiedName(OS, Policy);
  return Name;
}

} // namespace gpu_tidy::cxx
