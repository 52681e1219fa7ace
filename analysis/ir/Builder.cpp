#include "analysis/ir/Builder.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace gpu_tidy::ir {

Node *Builder::make(Op Kind, ArrayRef<const Node *> Operands, unsigned Flags) {
  Node &N = M.addNode(Kind, Operands);
  N.Flags = static_cast<uint16_t>(Flags);
  N.Where = Where;
  return &N;
}

Node *Builder::named(Op Kind, StringRef Name, ArrayRef<const Node *> Operands,
                     unsigned Flags) {
  Node *N = make(Kind, Operands, Flags);
  N->Name = M.save(Name);
  return N;
}

Node *Builder::numbered(Op Kind, int64_t Int, ArrayRef<const Node *> Operands) {
  Node *N = make(Kind, Operands);
  N->Int = Int;
  return N;
}

Node *Builder::string(StringRef Text) {
  Node *N = named(Op::String, Text);
  N->Int = keyOf(Text);
  return N;
}

Node *Builder::function(const Function &F, ArrayRef<const Node *> Captures) {
  Node *N = make(Op::Function, Captures);
  N->Callee = &F;
  return N;
}

Node *Builder::primitive(const Primitive &Known, unsigned Hints) {
  Node *N = numbered(Op::Primitive, Hints);
  N->Known = &Known;
  return N;
}

Node *Builder::global(const Global &G) {
  Node *N = named(Op::Global, G.Name);
  N->Storage = &G;
  return N;
}

Node *Builder::setClass(const Node *Object, const Class &Type) {
  Node *N = make(Op::SetClass, Object);
  N->Type = &Type;
  return N;
}

Node *Builder::field(const Node *Object, StringRef Name) {
  Node *N = named(Op::Field, Name, Object);
  N->Int = keyOf(Name);
  return N;
}

Node *Builder::call(StringRef Name, const Node *Callee,
                    ArrayRef<const Node *> Arguments, unsigned Flags) {
  Nodes Operands{Callee};
  Operands.append(Arguments.begin(), Arguments.end());
  return named(Op::Call, Name, Operands, Flags);
}

Node *Builder::let(const Node *Value, Continuation Use) {
  const VariableId Id = M.addId();
  return sequence({bind(Id, Value), Use(variable(Id))});
}

Node *Builder::append(const Node *Container) {
  return let(Container, [&](const Node *Object) {
    return let(load(size(Object)), [&](const Node *Length) {
      return sequence(
          {store(size(Object), binary(BinaryOp::Add, Length, integer(1))),
           index(Object, Length)});
    });
  });
}

Node *Builder::forEach(const Node *First, const Node *Count,
                       Continuation Body) {
  return let(First, [&](const Node *Begin) {
    return let(temporary(integer(0)), [&](const Node *Counter) {
      const Node *Step =
          store(Counter, binary(BinaryOp::Add, load(Counter), integer(1)));
      const Node *Iteration =
          let(binary(BinaryOp::Add, Begin, load(Counter)), Body);
      return make(Op::Loop,
                  {binary(BinaryOp::UnsignedLess, load(Counter), Count),
                   sequence({Iteration, Step})},
                  Counted);
    });
  });
}

Node *Builder::forEach(const Node *Container, Continuation Body) {
  return let(Container, [&](const Node *Object) {
    return forEach(index(Object, integer(0)), load(size(Object)), Body);
  });
}

} // namespace gpu_tidy::ir
