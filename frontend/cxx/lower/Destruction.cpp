#include "frontend/cxx/lower/Lowering.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

using ir::Op;

/// Clang selects no destructor for a template, and so would give none.
static const CXXMethodDecl *writtenDestructorOf(const CXXRecordDecl &Record) {
  for (const CXXMethodDecl *Method : Record.methods())
    if (isa<CXXDestructorDecl>(Method) && Method->isUserProvided())
      return Method;
  return nullptr;
}

bool Destruction::needsDestroying(QualType T) {
  if (T.isNull() || T->isReferenceType())
    return false;
  if (T->isArrayType())
    return needsDestroying(elementType(T));
  const CXXRecordDecl *Record = recordOf(T);
  if (!Record)
    return false;
  const clang::Type *Key = T.getCanonicalType().getTypePtr();
  if (const auto [Known, IsNew] = NeedsDestroying.try_emplace(Key, true);
      !IsNew)
    return Known->second;

  bool Needs = false;
  switch (shapeOf(T)) {
  case Shape::Own:
    if (Links.describes(*Record)) {
      Needs = Links.special(*Record, DestructorName) != nullptr;
      break;
    }
    Needs = writtenDestructorOf(*Record) ||
            any_of(Record->fields(),
                   [&](const FieldDecl *F) {
                     return needsDestroying(F->getType());
                   }) ||
            any_of(Record->bases(), [&](const CXXBaseSpecifier &S) {
              return needsDestroying(S.getType());
            });
    break;
  case Shape::Pointer:
    Needs = true;
    break;
  case Shape::Scalar:
  case Shape::View:
  case Shape::Thread:
  case Shape::Inert:
    break;
  default:
    Needs = needsDestroying(typeArgument(T, 0)) ||
            (shapeOf(T) != Shape::Sequence &&
             (needsDestroying(typeArgument(T, 1)) ||
              needsDestroying(typeArgument(T, 2))));
  }
  return NeedsDestroying[Key] = Needs;
}

ir::Function &Destruction::addMethod(const CXXRecordDecl &Record) {
  ir::Function &Method = Decls.addFunction(Record);
  Method.Parameters.push_back({ir::ThisVariable, true, false});
  return Method;
}

const ir::Function &Destruction::destructorOf(const CXXRecordDecl &Record) {
  if (const ir::Function *Modelled = Links.special(Record, DestructorName))
    return *Modelled;
  if (ir::Function *Known = Destructors.lookup(&Record))
    return *Known;
  ir::Function &Whole = addMethod(Record);
  Destructors[&Record] = &Whole;
  Whole.Owner = &Decls.classOf(Record);
  const CXXMethodDecl *Written = writtenDestructorOf(Record);
  if (!Decls.isVisible(Record))
    return Whole;

  const SaveAndRestore InBody(Current, Body(Whole));
  const SaveAndRestore Nowhere(B.Where, ir::Location());
  const Node This = B.variable(ir::ThisVariable);
  ir::Nodes Steps;
  for (const CXXBaseSpecifier &Base : Record.bases())
    Steps.push_back(destroyLater(This, Base.getType()));
  for (const FieldDecl *Field : Record.fields()) {
    const Node Slot = B.field(This, cellOf(*Field));
    Steps.push_back(Field->isInvalidDecl() || isUnknown(Field->getType())
                        ? B.make(Op::Defer, B.make(Op::Escape, Slot))
                        : destroyLater(Slot, Field->getType()));
  }
  if (Written)
    Steps.push_back(Calls.invoke(*Written, This));
  Whole.Body = B.make(Op::Scope, Steps);
  return Whole;
}

Node Destruction::destroy(Node Place, QualType T) {
  if (!needsDestroying(T))
    return B.nothing();
  if (T->isArrayType())
    return StdClasses.forEach(Place, T, [&](Node Element) {
      return destroy(Element, elementType(T));
    });
  if (shapeOf(T) != Shape::Own)
    return StdClasses.destroyStandard(Place, T);
  const CXXRecordDecl &Record = *recordOf(T);
  return B.call(nameOf(Record), B.function(destructorOf(Record)),
                Calls.self(Place));
}

Node Destruction::destroyLater(Node Place, QualType T, unsigned Flags) {
  return needsDestroying(T) ? B.make(Op::Defer, destroy(Place, T), Flags)
                            : B.nothing();
}

Node Destruction::discard(Node Pointer) {
  return B.call("", B.primitive(discardIntrinsic()), B.argument(Pointer));
}

Node Destruction::deleteObject(Node Pointer, QualType T) {
  const CXXRecordDecl *Record = recordOf(T);
  return B.let(Pointer, [&](Node Object) -> Node {
    if (isUnknown(T) || (!Record && T->isRecordType()) ||
        (T->isArrayType() && needsDestroying(T)))
      return B.make(Op::Escape, Object);
    if (!Record || !Record->isPolymorphic() || shapeOf(T) != Shape::Own)
      return needsDestroying(T) ? B.branch(Object, destroy(Object, T))
                                : discard(Object);
    const Node Destructor =
        B.named(Op::Method, "~", {Object, B.function(destructorOf(*Record))});
    return B.branch(Object,
                    B.call(nameOf(*Record), Destructor, Calls.self(Object)));
  });
}

} // namespace gpu_tidy::cxx
