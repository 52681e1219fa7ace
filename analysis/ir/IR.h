/// \file
/// The small program form that every source language lowers to.
///
/// A function is a tree of nodes. Values are untyped: integers, addresses,
/// callables and handles. Storage is a tree of cells addressed by field
/// name or index, so loading a cell that has members yields the whole object
/// and storing that copies it.

#ifndef GPU_TIDY_ANALYSIS_IR_IR_H
#define GPU_TIDY_ANALYSIS_IR_IR_H

#include "support/Text.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/StringSaver.h"
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace gpu_tidy::ir {

using Point = std::pair<const SourceText *, uint32_t>;

/// A place in a file, or nowhere. It means the same in every language, and
/// outlives the parse that it came from.
struct Location {
  const SourceText *In = nullptr;
  uint32_t Offset = 0;
  /// The offsets of the first and last token of the statement around it.
  uint32_t StatementBegin = 0, StatementEnd = 0;

  explicit operator bool() const { return In != nullptr; }
  /// Equal for equal places.
  Point point() const { return {In, Offset}; }
};

enum class Op : uint8_t {
#define OP(Name) Name,
#include "analysis/ir/Ops.def"
};

enum class BinaryOp : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  Equal,
  Less,
  UnsignedLess,
};

/// Refinements of a node. Ops.def says which apply to which operation.
enum Flag : uint16_t {
  ByReference = 1 << 0,
  Writable = 1 << 1,
  Counted = 1 << 2,
  Repeatable = 1 << 3,
  ReturnsStatus = 1 << 4,
  ReadsArguments = 1 << 5,
  Returns = 1 << 6,
  Throws = 1 << 7,
  ExpectsThrow = 1 << 8,
  BodyFirst = 1 << 9,
  ErrorCode = 1 << 10,
  OwnName = 1 << 11,
  Moves = 1 << 12,
};

enum Lifetime : uint8_t { Unlimited, UntilScopeEnds, UntilEntryEnds };

/// The bits that an Op::Stopped asks about.
enum StopReason : uint8_t { Skipped = 1, FatallyFailed = 2 };

/// What the model holds for a value, which is all the type that it has.
enum Shape : uint16_t {
  UnknownShape = 1 << 0, ///< Any unknown but a status.
  StatusShape = 1 << 1,
  NumberShape = 1 << 2,
  ZeroShape = 1 << 3,     ///< It comes from an Op::Zero.
  UnsetShape = 1 << 4,    ///< It comes from an Op::Uninitialised.
  InstanceShape = 1 << 5, ///< An object, or the address of one with a class.
  PointerShape = 1 << 6,  ///< Any other address.
  FunctionShape = 1 << 7,
  StringShape = 1 << 8,
  HandleShape = 1 << 9,
};

/// A function that has no body, as the analysis knows what it does.
struct Primitive {
  std::string Name;
};
/// A type whose objects the analysis follows from where they are made.
struct TrackedType {};

struct Class;
struct Function;
struct Global;

using VariableId = int64_t;
using LabelId = int64_t;

/// The variable that holds the address of a method's object.
constexpr VariableId ThisVariable = 0;

/// The field in which containers keep their length.
constexpr llvm::StringLiteral SizeField = "$size";

struct Node {
  Op Kind = Op::Sequence;
  uint16_t Flags = 0;
  Location Where;
  int64_t Int = 0;
  /// What the user calls this: a variable, field, callee or string's text.
  llvm::StringRef Name;
  llvm::ArrayRef<const Node *> Operands;
  union {
    const Function *Callee = nullptr;
    const Class *Type;
    const Global *Storage;
    const Primitive *Known;
    const TrackedType *Tracked;
  };

  bool has(Flag F) const { return (Flags & F) != 0; }
  const Node &operator[](size_t I) const { return *Operands[I]; }
};

struct Parameter {
  VariableId Variable = 0;
  bool ByReference = false;
  /// For a function that is never entered: it may write through this pointer.
  bool Written = false;
};

/// Why a function is run without a caller, which decides what it may leave
/// behind. An Import is what loading a module of tests runs.
enum class EntryKind : uint8_t { Library, Test, Main, Import };

struct Function {
  llvm::StringRef Name;
  /// Where control falls off the end.
  Location End;
  llvm::SmallVector<Parameter, 4> Parameters;
  /// Null when the body is not visible.
  const Node *Body = nullptr;
  /// The class of a method. Its object is passed as the first argument.
  const Class *Owner = nullptr;
  EntryKind Kind = EntryKind::Library;
  bool ReturnsValue = false, ReturnsReference = false;
  bool InHeader = false;
  /// Part of a known library: what happens inside is placed at the call.
  bool Opaque = false;
  /// It is a C++ model's, so the API that it calls is not the user's.
  bool IsModel = false;
  /// A kernel that uses system-wide atomics or spins on a flag.
  bool OrdersItself = false;
  bool UsesAtomics = false;
  /// Why it has no body, though the repository defines it.
  llvm::StringRef WhyUnseen;
  /// The command follows it to GPU calls, and this front end cannot.
  bool MayDoAnything = false;
  /// Statements were lost to a parse error, so absence proves nothing.
  bool Incomplete = false;
  /// The calls among them.
  llvm::SmallVector<const Primitive *, 0> LostCalls;

  bool isLinked() const { return End && End.In->IsLinked; }
};

struct Class {
  /// Only a model's has one.
  llvm::StringRef Name;
  /// The final overriders that Op::Method chooses from.
  llvm::StringMap<const Function *> Overriders;
  /// Every method, filled only where one of them may be an entry.
  std::vector<const Function *> Methods;
  /// A method that is unseen or returns a handle may pass ownership on.
  bool MayHandOn = false;
  /// Unseen code cannot change its objects.
  bool IsImmutable = false;
};

struct Global {
  llvm::StringRef Name;
  Location Where;
  /// Run at the first use in each entry. Without one the value is unknown.
  const Node *Initialiser = nullptr;
  bool IsMutable = true;
  /// The number that it starts as, where a test may have changed it since.
  std::optional<int64_t> Usual;
  /// Code outside the unit, or a destructor, may release what it holds.
  bool OwnsContents = false;
};

/// One translation unit or script, and the owner of all its nodes.
class Module {
public:
  Module() = default;
  Module(const Module &) = delete;
  Module &operator=(const Module &) = delete;

  Node &addNode(Op Kind, llvm::ArrayRef<const Node *> Operands);
  Function &addFunction() { return Functions.emplace_back(); }
  Class &addClass() { return Classes.emplace_back(); }
  Global &addGlobal() { return Globals.emplace_back(); }
  /// An id that no other variable or label has.
  int64_t addId() { return ++LastId; }
  llvm::StringRef save(const llvm::Twine &Text) { return Strings.save(Text); }

  const std::deque<Function> &functions() const { return Functions; }
  void dump(llvm::raw_ostream &OS) const;

  /// The functions of the file itself. Each one that no other runs is
  /// analysed as an entry.
  std::vector<const Function *> Roots;
  /// What a framework runs before all the tests, and after each one.
  std::vector<const Function *> BeforeTests, AfterEachTest;
  /// As a Primitive's, for every call. Only the analysis reads them.
  unsigned Hints = 0;

private:
  llvm::BumpPtrAllocator Arena;
  llvm::StringSaver Strings{Arena};
  std::deque<Function> Functions;
  std::deque<Class> Classes;
  std::deque<Global> Globals;
  int64_t LastId = ThisVariable;
};

/// The number that stands for a field name or a string.
int64_t keyOf(llvm::StringRef Name);

} // namespace gpu_tidy::ir

#endif // GPU_TIDY_ANALYSIS_IR_IR_H
