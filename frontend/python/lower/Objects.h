/// \file
/// Python's values and operations, as IR.
///
/// An object is the address of a cell that has a class, and its attributes are
/// that cell's fields. None is a zeroed blank, so it is false and a null
/// handle, and what was never set is an uninitialised one. Every function takes
/// a sequence and a dict; a method's object is a capture.
///
/// A parameter of type Held is evaluated more than once, so it must be a
/// constant or come from hold().

#ifndef GPU_TIDY_FRONTEND_PYTHON_LOWER_OBJECTS_H
#define GPU_TIDY_FRONTEND_PYTHON_LOWER_OBJECTS_H

#include "analysis/ir/Builder.h"

namespace gpu_tidy::python {

using Code = const ir::Node *;
using Held = const ir::Node *;

/// The names of the overriders by which a class describes itself.
std::string getterOf(llvm::StringRef Attribute);
std::string setterOf(llvm::StringRef Attribute);
std::string ancestorMark(llvm::StringRef Class);

class Objects : public ir::Builder {
public:
  explicit Objects(ir::Module &M)
      : Builder(M), Positional(M.addId()), Keywords(M.addId()), Self(M.addId()),
        StructClass(M.addClass()) {}

  /// The variables in which a function finds what it was called with.
  const ir::VariableId Positional, Keywords, Self;

  /// Adds the evaluation of \p Value to \p Steps, and repeats its result.
  Held hold(ir::Nodes &Steps, Code Value);
  /// Runs \p Steps, and then yields \p Result.
  Code after(ir::Nodes Steps, Code Result);
  Code both(Code First, Code Second) { return branch(First, Second); }
  /// Runs \p Cleanup however \p Body is left.
  Code finally(Code Body, Code Cleanup) {
    return make(ir::Op::Scope, {make(ir::Op::Defer, Cleanup), Body});
  }
  Code loadVariable(ir::VariableId Id) { return load(variable(Id)); }

  Code none() { return make(ir::Op::Zero); }
  Code unset() { return make(ir::Op::Uninitialised); }
  Code is(Code Value, unsigned Shapes) {
    return numbered(ir::Op::Is, Shapes, Value);
  }
  Code isKnown(Code Value) {
    return negate(is(Value, ir::UnknownShape | ir::StatusShape));
  }
  /// Gives up on what \p Value reaches, and yields an unknown.
  Code forget(Code Value);
  /// Someone else answers for what \p Value reaches when the entry ends.
  Code keep(Code Value) { return store(field(unknown(), "kept"), Value); }
  /// An unknown that is the same whenever the question and its subjects are.
  Code ask(llvm::StringRef Question, llvm::ArrayRef<Code> About = {},
           unsigned Flags = 0);
  /// Code that is not visible runs, and gets these values.
  Code unseen(llvm::StringRef Name, llvm::ArrayRef<Code> Values = {},
              unsigned Hints = 0);
  Code raise() { return make(ir::Op::Throw); }
  Code skip() { return make(ir::Op::Skip, {}, ir::Throws); }

  Code truthy(Code Value);
  Code isNone(Code Value);
  Code equal(Held Left, Held Right);

  Code instance(const ir::Class &Type, Code Contents);
  /// A struct of the bindings.
  Code structure(Code Contents);
  Code hasOverrider(Held Object, llvm::StringRef Name);
  Code isSequence(Held Value);
  Code slot(Code Object, llvm::StringRef Name);
  /// Is unset if the object is known to lack it.
  Code findAttribute(Held Object, llvm::StringRef Name);
  Code attribute(Held Object, llvm::StringRef Name);
  Code setAttribute(Held Object, llvm::StringRef Name, Held Value);
  /// \p Name is what the code calls the container.
  /// The address of an item of a container or of an array.
  Code element(Held Container, Code Key);
  Code item(Held Container, Code Key);
  Code length(Held Container);
  /// \p F, closed over \p Captures and the object \p Receiver.
  Code bound(const ir::Function &F, Code Receiver, ir::Nodes Captures = {});

  /// Runs \p Body on the numbers from \p First on, up to but without \p Last.
  Code count(Code First, Code Last, int64_t Step, Continuation Body);
  /// Runs \p Body on each element of anything iterable.
  Code iterate(Code Iterable, Continuation Body);

private:
  Code orElse(Code Value, unsigned Shapes, Code Otherwise);
  Code attributesOf(Held Object);
  Code overrider(Held Object, llvm::StringRef Name);

  const ir::Class &StructClass;
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_LOWER_OBJECTS_H
