/// \file
/// Python sources, and the syntax trees that dump_syntax.py makes of them.

#ifndef GPU_TIDY_FRONTEND_PYTHON_SYNTAX_H
#define GPU_TIDY_FRONTEND_PYTHON_SYNTAX_H

#include "frontend/Model.h"
#include "frontend/Unit.h"
#include "llvm/Support/JSON.h"
#include <map>

namespace gpu_tidy::python {

class Syntax;
using SyntaxList = llvm::SmallVector<Syntax, 4>;

/// A node of CPython's `ast`, under the same names. A field that is absent
/// gives a null node, and every field of a null node is absent.
class Syntax {
public:
  Syntax() = default;
  explicit Syntax(const llvm::json::Value *V);

  explicit operator bool() const { return !Parts.empty(); }
  const void *identity() const { return Parts.data(); }

  llvm::StringRef kind() const { return Kind; }
  template <typename... Kinds> bool is(Kinds... Any) const {
    return ((Kind == Any) || ...);
  }
  bool isFunction() const { return is("FunctionDef", "AsyncFunctionDef"); }
  bool isNone() const;
  /// The value of a string literal.
  std::optional<llvm::StringRef> string() const;
  /// The value of an integer or Boolean literal, which may be negated.
  std::optional<int64_t> integer() const;
  /// The identifier of a name, or the last one of an attribute.
  llvm::StringRef lastName() const { return text(is("Name") ? "id" : "attr"); }
  /// The value that a call gives to a keyword, or else to this position.
  Syntax argument(llvm::StringRef Keyword, size_t Position = ~size_t{}) const;

  Syntax operator[](llvm::StringRef Field) const { return Syntax(find(Field)); }
  SyntaxList list(llvm::StringRef Field) const;
  llvm::StringRef text(llvm::StringRef Field) const;
  llvm::SmallVector<llvm::StringRef> texts(llvm::StringRef Field) const;
  int64_t number(llvm::StringRef Field) const;
  uint32_t begin() const { return offset(Begin); }
  uint32_t end() const { return offset(End); }

  /// Visits this node and, wherever \p Visit returns true, its children in
  /// the order of the source.
  void walk(llvm::function_ref<bool(Syntax)> Visit) const;

private:
  enum Position : uint8_t { Begin, End, KindName, FirstField };

  const llvm::json::Value *find(llvm::StringRef Field) const;
  uint32_t offset(Position Which) const;

  llvm::ArrayRef<llvm::json::Value> Parts;
  llvm::StringRef Kind;
};

constexpr llvm::StringRef ContainersModel = "containers.py",
                          CleanupsModel = "cleanups.py", CoreModel = "core.py";

struct SourceFile {
  bool isConftest() const {
    return llvm::StringRef(Path).ends_with("/conftest.py");
  }
  /// Whether it is a model, and not of Python's own library.
  bool describesGpuLibrary() const {
    return Described && Path != ContainersModel && Path != CleanupsModel &&
           Path != "processes.py";
  }

  /// Dump, as it is read at the first call.
  const llvm::json::Value &dump() const;

  /// Absolute, or the bare name of a built-in model.
  std::string Path;
  /// The line that dump_syntax.py wrote for it.
  llvm::StringRef Dump;
  /// The modules that it may import and that are visible, by their names as
  /// written, with any leading dots.
  llvm::StringMap<const SourceFile *> Imports;
  /// The conftest.py files that apply to it, the nearest first.
  std::vector<const SourceFile *> Conftests;
  /// Null unless it is a model.
  const Model *Described = nullptr;
  bool IsBuiltIn = false;

private:
  mutable std::optional<llvm::json::Value> Read;
};

/// A source file whose dump has been read.
struct ParsedFile {
  const SourceFile &Source;
  const llvm::json::Value &Dump;
  SourceText Text;

  explicit ParsedFile(const SourceFile &Source);
  /// Null if the file did not parse.
  Syntax tree() const { return Syntax(&Dump)["tree"]; }
  llvm::StringRef text() const { return Text.Text; }
  ir::Location at(uint32_t Offset) const { return {&Text, Offset}; }
};

/// A main file and whatever it turns out to need.
class Program final : public Unit {
public:
  Program(const SourceFile &Main, std::vector<const SourceFile *> Models)
      : Models(std::move(Models)) {
    this->Main = &read(Main).Text;
  }

  const ParsedFile &read(const SourceFile &Source);
  const ParsedFile &main() const { return Files.front(); }
  const std::deque<ParsedFile> &files() const { return Files; }
  const ParsedFile &model(llvm::StringRef Name);
  /// Null if the module has no model, or no import leads to it.
  const ParsedFile *modelOf(llvm::StringRef Module);
  llvm::ArrayRef<const SourceFile *> models() const { return Models; }

  std::vector<Comment> commentsIn(const SourceText &File) override;
  std::string functionAt(ir::Location Where) override;
  llvm::Expected<Edit> render(const SetLimit &Remedy) override;

private:
  const ParsedFile &fileOf(const SourceText &File) const;

  std::vector<const SourceFile *> Models;
  std::deque<ParsedFile> Files;
  /// For each file, the innermost definition from each offset on.
  std::map<const SourceText *, std::map<uint32_t, std::string>> Definitions;
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_SYNTAX_H
