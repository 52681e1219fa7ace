#include "analysis/engine/Memory.h"

using namespace llvm;

namespace gpu_tidy {

static constexpr int64_t MemberTag = -1;

static Cell &objectOf(Atom A) {
  assert(A.Is == Atom::Address || A.Is == Atom::Object);
  A.Is = Atom::Address;
  return *A.get<Cell>();
}

Cell &Memory::allocate(Atom Content) {
  Cell &C = Cells.emplace_back();
  C.Content = Content;
  C.Born = P.Current;
  return C;
}

Atom Memory::blank(const Site &Made, bool Zeroed) {
  return Atom::of(Origins.emplace_back(Origin{&Made, &Made}), Zeroed ? 1 : 0);
}

Atom Memory::closure(Closure C) {
  if (!C.Captures.empty())
    return Atom::of(Closures.emplace_back(std::move(C)));
  const Closure *&Known = PlainFunctions[C.Code];
  if (!Known)
    Known = &Closures.emplace_back(std::move(C));
  return Atom::of(*Known);
}

Cell &Memory::pointee(Atom Pointer) {
  if (Pointer.Is == Atom::Address || Pointer.Is == Atom::Object)
    return objectOf(Pointer);
  Symbol *Unknown = Pointer.get<Symbol>();
  if (!Unknown)
    return pointee(S.derive(MemberTag, Pointer, Pointer));
  if (!Unknown->Pointee) {
    const Atom Content = S.fresh(Unknown->From);
    Content.get<Symbol>()->Depth = Unknown->Depth + 1;
    Cell &Array = allocate(Content);
    Array.Born = Guard::always();
    Array.IsForeign = true;
    Foreign.push_back(Unknown->Pointee = &Array);
  }
  return member(*Unknown->Pointee, Atom::integer(Pointer.Number));
}

Atom Memory::inherit(Atom Content, Atom Key) {
  if (Content.Is == Atom::Blank || Content == Atom::integer(0))
    return Content;
  return S.derive(MemberTag, Content, Key);
}

Cell &Memory::member(Cell &Object, Atom Key) {
  if (const std::optional<int64_t> Constant = Key.constant())
    Key = Atom::integer(*Constant);
  else if (Key.Is == Atom::String)
    Key.Target = nullptr;
  if (Cell *Known = Object.Members.lookup(Key))
    return *Known;

  Cell &C = Cells.emplace_back();
  C.Born = Object.Born;
  C.Parent = &Object;
  C.Key = Key;
  C.IsForeign = Object.IsForeign;
  const auto MayBeTheSame = [&](const auto &Other) {
    return Other.second->isElement() && Other.first.Target != Key.Target &&
           (Other.first.Is == Atom::Symbol || Key.Is == Atom::Symbol);
  };
  if (C.isElement() && Object.HasWrittenElement &&
      any_of(Object.Members, MayBeTheSame))
    C.Content = S.lost();
  else
    for (const Alternative &A : Object.Content)
      C.Content.add(A.When, inherit(A.What, Key));
  Object.Members[Key] = &C;
  return C;
}

Value Memory::member(const Value &Pointer, Atom Key) {
  return P.map(Pointer,
               [&](Atom A) { return Atom::of(member(pointee(A), Key)); });
}

Cell &Memory::advance(Cell &From, Atom Distance) {
  if (Distance.constant() == 0)
    return From;
  if (!From.isElement())
    return member(From, Distance);
  return member(*From.Parent,
                S.arithmetic(ir::BinaryOp::Add, From.Key, Distance));
}

void Memory::collapse(Cell &C, Guard When) {
  const Value Old = C.Content;
  C.Content.replace(When, S.lost());
  P.on(When, [&] { walk(Old, OnLost); });
}

Value Memory::load(Cell &From) {
  if (!From.Members.empty() || From.Class)
    return Atom{Atom::Object, 0, &From};
  Value Result = From.Content.on(P.Current);
  const auto IsZeroOrOne = [](const Alternative &A) {
    return A.What == Atom::integer(0) || A.What == Atom::integer(1);
  };
  // A number that depends on this much is the result of a computation, but a
  // flag may be the verdict that the test goes on to assert.
  const auto IsIntricate = [&](const Alternative &A) {
    const unsigned Complexity = A.When.complexity();
    return A.What.Is <= Atom::Symbol && Complexity > limits::NumberComplexity &&
           (Complexity > limits::FlagComplexity ||
            !all_of(Result, IsZeroOrOne));
  };
  // Whether a member has been set yet follows the test's own course.
  const bool IsSetOrNot =
      From.Parent && !From.isElement() && Result.size() <= 2;
  if (Result.size() <= limits::LoadedAlternatives &&
      (IsSetOrNot || none_of(Result, IsIntricate)))
    return Result;
  collapse(From, P.Current);
  return From.Content.on(P.Current);
}

Value Memory::load(const Value &Pointer) {
  return P.map(Pointer, [&](Atom A) { return load(pointee(A)); });
}

Value Memory::load(Value Pointer, ArrayRef<StringRef> Fields) {
  for (const StringRef Name : Fields)
    Pointer = member(Pointer, Atom::key(Name));
  return load(Pointer);
}

void Memory::setContent(Cell &To, const Value &V) {
  if (To.Born - P.Current) {
    if (To.Content.size() >= limits::StoredAlternatives)
      collapse(To, To.Born);
    To.Content.replace(P.Current, V);
  } else {
    To.Content = V;
  }
  if (Journal)
    Journal->push_back(&To);
}

void Memory::assign(Cell &To, Atom A) {
  if (A.Is == Atom::Object)
    return copy(To, objectOf(A));
  setContent(To, A);
  for (const auto &[Key, Member] : To.Members)
    assign(*Member, inherit(A, Key));
}

static bool contains(const Cell &Outer, const Cell *Inner) {
  while (Inner && Inner != &Outer)
    Inner = Inner->Parent;
  return Inner != nullptr;
}

static unsigned depthOf(const Cell &C) {
  return C.Parent ? depthOf(*C.Parent) + 1 : 0;
}

void Memory::copy(Cell &To, Cell &From) {
  // Only a cast or a union nests one in the other; copying would not end.
  if (contains(To, &From) || contains(From, &To))
    return;
  // Operators that are not understood can nest two objects in each other in
  // turn.
  if (depthOf(To) >= limits::ObjectDepth || Cells.size() > limits::CopiedCells)
    return assign(To, S.lost());
  for (const auto &Member : From.Members)
    member(To, Member.first);
  for (const auto &[Key, Member] : To.Members)
    copy(*Member, member(From, Key));
  setContent(To, From.Content.on(P.Current));
  To.HasWrittenElement |= From.HasWrittenElement;
  if (From.Class)
    To.Class = From.Class;
  if (From.Note && From.Note->IsMoving) {
    To.Note = std::exchange(From.Note, nullptr);
    To.Note->Storage = &To;
  }
}

void Memory::store(Cell &To, const Value &V) {
  for (Cell *C = &To; C->Parent; C = C->Parent)
    C->Parent->HasWrittenElement |= C->isElement();
  const auto IsObject = [](const Alternative &A) {
    return A.What.Is == Atom::Object;
  };
  if (To.Members.empty() && none_of(V, IsObject))
    setContent(To, V.empty() ? S.lost() : V);
  else
    P.split(V, [&](Atom A) { assign(To, A); });
}

void Memory::store(const Value &Pointer, const Value &V) {
  P.split(Pointer, [&](Atom A) { store(pointee(A), V); });
}

void Memory::clear(Cell &To, Atom Blank) {
  setContent(To, P.map(To.Content.on(P.Current), [&](Atom Old) {
    const Origin *Earlier = Old.get<Origin>();
    if (!Earlier)
      return Blank;
    const Origin Kept{Earlier->Made, Blank.get<Origin>()->Made};
    return Atom::of(Origins.emplace_back(Kept), Blank.Number);
  }));
  for (const auto &Member : To.Members)
    clear(*Member.second, Blank);
}

void Memory::scramble(Cell &C, Atom Unknown) {
  assign(C, Unknown);
  if (!(C.Born - P.Current))
    C.HasWrittenElement = false;
}

void Memory::walk(const Value &V, function_ref<void(Atom)> Visit) {
  DenseMap<const Cell *, Guard> Seen;
  SmallVector<Alternative> Work;
  const auto Add = [&](const Value &More, Guard When) {
    for (const Alternative &A : More)
      if (A.What.Is != Atom::Int)
        Work.push_back({A.When & When, A.What});
  };
  Add(V, P.Current);
  while (!Work.empty()) {
    const auto [When, What] = Work.pop_back_val();
    if (!When)
      continue;
    P.on(When, [&, What = What] { Visit(What); });
    if (const Closure *C = What.get<Closure>())
      for (const auto &Capture : C->Captures)
        Add(Capture.second, When);
    if (What.Is != Atom::Address && What.Is != Atom::Object)
      continue;
    Cell &Reached =
        What.Is == Atom::Address ? objectOf(What).region() : objectOf(What);
    const Guard Unseen = When - Seen[&Reached];
    if (!Unseen)
      continue;
    Seen[&Reached] |= Unseen;
    Add(Reached.Content, Unseen);
    for (const auto &Member : Reached.Members)
      Work.push_back({Unseen, {Atom::Object, 0, Member.second}});
  }
}

} // namespace gpu_tidy
