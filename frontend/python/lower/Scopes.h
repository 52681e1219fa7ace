/// \file
/// Python's scopes, and what a name means as far as that is fixed.

#ifndef GPU_TIDY_FRONTEND_PYTHON_LOWER_SCOPES_H
#define GPU_TIDY_FRONTEND_PYTHON_LOWER_SCOPES_H

#include "frontend/python/Syntax.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"

namespace gpu_tidy::python {

struct Scope;

/// A name in one scope.
struct Name {
  struct Definition {
    /// The import, def, class or plain assignment; null for anything else.
    Syntax Statement;
    /// The import's alias or the assignment's value.
    Syntax Detail;
  };

  llvm::StringRef Text;
  Scope *In = nullptr;
  llvm::SmallVector<Definition, 1> Definitions;
  /// A function assigns it through `global`.
  bool ChangesLater = false;
  bool IsBeingResolved = false;
};

struct Scope {
  Scope(Syntax Node, Scope *Parent, const ParsedFile &File)
      : Node(Node), Parent(Parent), File(File) {}

  /// Functions, lambdas and comprehensions; the others' names are globals.
  bool isLocal() const { return !Node.is("Module", "ClassDef"); }
  bool isMethod() const { return Node.isFunction() && Parent->isClass(); }
  bool isClass() const { return Node.is("ClassDef"); }
  llvm::StringRef name() const { return Node.text("name"); }
  Name *find(llvm::StringRef Text) const { return Names.lookup(Text); }
  Scope &module() { return Parent ? Parent->module() : *this; }
  /// The positional parameters.
  SyntaxList parameters() const;
  /// The decorator, or the call to it, whose last name is \p Text.
  Syntax decorator(llvm::StringRef Text) const;
  /// Its decorators, and what its pytestmark lists.
  SyntaxList marks() const;
  /// Whether what it makes belongs to a cache or to the whole session.
  bool outlivesTests() const;
  /// Whether its first parameter is the object or the class.
  bool takesSelf() const { return isMethod() && !decorator("staticmethod"); }

  const Syntax Node;
  Scope *const Parent;
  const ParsedFile &File;
  llvm::MapVector<llvm::StringRef, Name *> Names;
  /// The names that it declares `global` or `nonlocal`.
  llvm::StringSet<> Globals;
  llvm::SmallVector<llvm::StringRef, 0> Nonlocals;
  llvm::SmallVector<Syntax, 0> StarImports;
  llvm::DenseMap<const void *, Scope *> Inner;
  bool IsGenerator = false;
};

struct Meaning {
  enum Type : uint8_t {
    Dynamic,  ///< Only running the code can tell.
    Variable, ///< Of.
    Function, ///< Body.
    Class,    ///< Body.
    Imported, ///< Path, as From spells it.
  };

  static Meaning ofClass(Scope &Body) { return {Class, nullptr, &Body, ""}; }
  static Meaning imported(const llvm::Twine &Path,
                          const SourceFile *From = nullptr) {
    return {Imported, nullptr, nullptr, Path.str(), From};
  }

  Type Is = Dynamic;
  Name *Of = nullptr;
  Scope *Body = nullptr;
  std::string Path;
  const SourceFile *From = nullptr;
};

/// The classes that an object's attributes are looked up in, in order.
struct Ancestry {
  llvm::SmallVector<Scope *> Classes;
  bool HasUnseenBase = false;
};

class Scopes {
public:
  explicit Scopes(Program &Sources) : Sources(Sources) {}

  Scope &moduleOf(const ParsedFile &File);
  /// The scope that \p Node, which is in \p Parent, opens.
  Scope &inner(Syntax Node, Scope &Parent);
  /// The same with names of its own, for one of several copies in a frame.
  Scope &copyOf(const Scope &Original);
  /// A class of one of the models.
  Scope &modelClass(llvm::StringRef File, llvm::StringRef Class);

  /// The name that \p Text refers to in \p From, unless it is a built-in or
  /// comes from a star import.
  static Name *lookUp(llvm::StringRef Text, Scope &From);
  Meaning resolve(Syntax Expression, Scope &From);
  Meaning resolve(Name &N);
  Meaning member(const Meaning &Owner, llvm::StringRef Text);
  /// The first function of a model's module or class whose \p Decorator lists
  /// a pattern that \p Called fits, or null.
  Scope *standIn(Scope &In, llvm::StringRef Decorator, llvm::StringRef Called);
  /// The same for a function of a modelled module.
  Scope *standIn(llvm::StringRef Path);
  /// A name of a module, which may come from a star import.
  std::optional<Meaning> exported(Scope &Module, llvm::StringRef Text);
  /// The modules that \p Module imports everything from.
  llvm::SmallVector<Scope *> starredModules(Scope &Module);
  Ancestry ancestryOf(Scope &Class);
  /// Whether the main file may stand something in for the GPU API.
  bool mayMock() const;

private:
  Scope &open(Syntax Node, Scope *Parent, const ParsedFile &File);
  Name &declare(Scope &In, llvm::StringRef Text);
  bool collect(Syntax Node, Scope &Into);
  Meaning resolveImport(const Name::Definition &D, const Scope &In);
  Meaning resolveCall(Syntax Call, Scope &From);
  Meaning resolveUnbound(llvm::StringRef Text, Scope &From);
  Scope *visibleModule(const Meaning &M);

  Program &Sources;
  std::deque<Scope> All;
  std::deque<Name> AllNames;
  llvm::DenseMap<const ParsedFile *, Scope *> Modules;
  llvm::DenseMap<std::pair<const Scope *, llvm::StringRef>,
                 std::vector<std::pair<llvm::StringRef, Scope *>>>
      Patterns;
  /// What is being searched, since imports and bases may form cycles.
  llvm::DenseSet<const Scope *> Open;
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_LOWER_SCOPES_H
