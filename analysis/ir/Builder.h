/// \file
/// Shorthands for making IR, shared by the front ends.

#ifndef GPU_TIDY_ANALYSIS_IR_BUILDER_H
#define GPU_TIDY_ANALYSIS_IR_BUILDER_H

#include "analysis/ir/IR.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace gpu_tidy::ir {

using Nodes = llvm::SmallVector<const Node *, 8>;

class Builder {
public:
  explicit Builder(Module &M) : M(M) {}

  /// Given to every node made from now on.
  Location Where;

  Module &module() { return M; }

  Node *make(Op Kind, llvm::ArrayRef<const Node *> Operands = {},
             unsigned Flags = 0);
  Node *named(Op Kind, llvm::StringRef Name,
              llvm::ArrayRef<const Node *> Operands = {}, unsigned Flags = 0);
  Node *numbered(Op Kind, int64_t Int,
                 llvm::ArrayRef<const Node *> Operands = {});

  Node *nothing() { return make(Op::Sequence); }
  Node *unknown() { return make(Op::Unknown); }
  Node *integer(int64_t Value) { return numbered(Op::Int, Value); }
  Node *string(llvm::StringRef Text);
  Node *function(const Function &F, llvm::ArrayRef<const Node *> Captures = {});
  Node *primitive(const Primitive &Known, unsigned Hints = 0);
  Node *global(const Global &G);
  /// Gives a blank or an argument its type, which may be null.
  static Node *tracked(Node *Object, const TrackedType *Type) {
    Object->Tracked = Type;
    return Object;
  }
  Node *setClass(const Node *Object, const Class &Type);

  Node *variable(VariableId Id) { return numbered(Op::Variable, Id); }
  Node *bind(VariableId Id, const Node *Address) {
    return numbered(Op::Bind, Id, Address);
  }
  Node *field(const Node *Object, llvm::StringRef Name);
  Node *index(const Node *Container, const Node *Key) {
    return make(Op::Index, {Container, Key});
  }
  Node *load(const Node *Address) { return make(Op::Load, Address); }
  Node *move(const Node *Address) { return make(Op::Load, Address, Moves); }
  Node *store(const Node *Address, const Node *Value) {
    return make(Op::Store, {Address, Value});
  }
  /// The address of a fresh cell that holds \p Value.
  Node *temporary(const Node *Value) { return store(make(Op::New), Value); }

  Node *binary(BinaryOp Kind, const Node *Left, const Node *Right) {
    return numbered(Op::Binary, static_cast<int64_t>(Kind), {Left, Right});
  }
  Node *negate(const Node *Value) { return make(Op::Not, Value); }
  Node *truth(const Node *Value) { return negate(negate(Value)); }

  Node *sequence(llvm::ArrayRef<const Node *> Steps) {
    return make(Op::Sequence, Steps);
  }
  Node *branch(const Node *Condition, const Node *Then,
               const Node *Else = nullptr) {
    return make(Op::If, {Condition, Then, Else ? Else : nothing()});
  }
  Node *jump(LabelId Label) { return numbered(Op::Jump, Label); }
  Node *label(LabelId Label) { return numbered(Op::Label, Label); }

  Node *argument(const Node *Value, unsigned Flags = 0) {
    return make(Op::Argument, Value, Flags);
  }
  Node *call(llvm::StringRef Name, const Node *Callee,
             llvm::ArrayRef<const Node *> Arguments, unsigned Flags = 0);

  using Continuation = llvm::function_ref<const Node *(const Node *)>;

  /// Evaluates \p Value once, and gives \p Use a node that repeats the result.
  Node *let(const Node *Value, Continuation Use);

  Node *size(const Node *Container) { return field(Container, SizeField); }
  /// Grows a container by one, and yields the new element's address.
  Node *append(const Node *Container);
  /// Runs \p Body on the address of each of \p Count elements from \p First.
  Node *forEach(const Node *First, const Node *Count, Continuation Body);
  /// Runs \p Body on the address of each element of a container.
  Node *forEach(const Node *Container, Continuation Body);

private:
  Module &M;
};

} // namespace gpu_tidy::ir

#endif // GPU_TIDY_ANALYSIS_IR_BUILDER_H
