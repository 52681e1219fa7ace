#include "frontend/python/lower/Lowering.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpu_tidy::python {

using namespace ir;

static size_t inputCount(const Api &Row) {
  return Row.Parameters.size() - count_if(Row.Parameters, isOutput);
}

static ArrayRef<Api> overloadsOf(const Api &First) {
  return ArrayRef(&First, allApis().end()).take_while([&](const Api &Row) {
    return Row.Name == First.Name;
  });
}

/// Whether the call can cause a finding. The others run even when it is inert.
static bool canBeRefused(const Api &Row) {
  return Row.Does != Effect::SetDevice && Row.Does != Effect::SetContext &&
         (Row.features() & ~Synchronises) != 0;
}

/// The bindings take any object that converts to an integer.
Code Bindings::asHandle(Held Value) {
  return B.branch(B.is(Value, InstanceShape),
                  B.branch(B.hasOverrider(Value, getterOf("__int__")),
                           Calls.invoke(Value, "__int__"), B.forget(Value)),
                  Value);
}

/// Lays a sequence out as a C array of its structs, or of pointers to them.
Code Bindings::asArray(Held Items, bool OfAddresses) {
  Nodes Steps;
  const Held Array = B.hold(Steps, B.make(Op::New));
  Steps.push_back(B.count(B.integer(0), B.length(Items), 1, [&](Held I) {
    const Code Item = B.load(B.index(Items, I));
    return B.store(B.index(Array, I),
                   OfAddresses ? B.temporary(Item) : B.load(Item));
  }));
  return B.after(Steps, B.index(Array, B.integer(0)));
}

Code Bindings::argumentFor(const Api &Row, const ApiParameter &P, Held Value) {
  switch (P.Part) {
  case Role::None:
    return Value;
  case Role::Details:
    return Row.position(Role::Count) && !Row.position(Role::After)
               ? B.branch(B.isSequence(Value), asArray(Value, false), Value)
               : Value;
  case Role::After:
    return B.branch(B.isSequence(Value), B.index(Value, B.integer(0)), Value);
  case Role::From:
    // A pool's attribute is given and returned as a value.
    return Row.Does == Effect::SetPoolAttribute ? B.temporary(asHandle(Value))
                                                : asHandle(Value);
  case Role::Arguments:
    // A kernel's arguments are a pair: their values and their types.
    return B.branch(B.isSequence(Value),
                    B.let(B.item(Value, B.integer(0)),
                          [&](Held Values) { return asArray(Values, true); }));
  default:
    return asHandle(Value);
  }
}

/// The same row, with no status.
static const Api &infallible(const Api &Row) {
  static std::map<const Api *, Api> Copies;
  Api &Copy = Copies.try_emplace(&Row, Row).first->second;
  Copy.Traits |= Intrinsic;
  return Copy;
}

Code Bindings::callRow(const Api &Row, BoundFunction Layer,
                       ArrayRef<Arguments::One> Inputs) {
  const bool HasNames = !Here->File.Source.Described;
  Nodes Steps;
  Nodes Operands;
  SmallVector<Arguments::One> Results;
  for (const ApiParameter &P : Row.Parameters) {
    if (isOutput(P)) {
      const Held Cell = B.hold(Steps, B.make(Op::New));
      Operands.push_back(B.named(Op::Argument, TargetName, Cell));
      Results.push_back({B.load(Cell)});
      continue;
    }
    const Arguments::One &Input = Inputs.consume_front();
    Operands.push_back(
        B.named(Op::Argument, HasNames ? Input.Source.lastName() : "",
                B.hold(Steps, argumentFor(Row, P, Input.Value))));
  }
  const bool Raises = Layer.Raises, CanFail = Layer.CanFail || Row.has(Polls);
  Code Called =
      B.call(Row.Name, B.primitive(CanFail ? Row : infallible(Row)), Operands);
  if (canBeRefused(Row))
    Called = B.branch(Mocked.hides(Row),
                      CanFail ? B.make(Op::Library, Operands, ReturnsStatus)
                              : B.integer(0),
                      Called);
  const Held Status = B.hold(Steps, Called);

  if (!Raises)
    Results.insert(Results.begin(), {Status});
  else if (Row.has(Polls))
    Results.push_back({B.negate(Status)});
  else
    Steps.push_back(B.branch(Status, B.raise()));
  if (Raises && Results.size() <= 1)
    return B.after(Steps, Results.empty() ? B.none() : Results.front().Value);
  return B.after(Steps, Exprs.sequenceOf("tuple", Results));
}

/// Puts keyword arguments in their places. The table has no parameter names,
/// so those that do not tell their part are taken to be in order.
template <typename Argument>
static SmallVector<Argument> inOrder(const Api &Row, ArrayRef<Argument> Given) {
  SmallVector<Argument> Rest(Given);
  SmallVector<Argument> Ordered;
  for (const ApiParameter &P : Row.Parameters) {
    if (isOutput(P))
      continue;
    auto *Next = find_if(Rest, [&](const Argument &A) {
      return A.Keyword.empty() || roleOfKeyword(A.Keyword) == P.Part;
    });
    if (Next == Rest.end())
      Next = find_if(Rest, [&](const Argument &A) {
        const Role Part = roleOfKeyword(A.Keyword);
        return Part == Role::None || !Row.position(Part);
      });
    if (Next == Rest.end())
      Next = Rest.begin();
    Ordered.push_back(*Next);
    Rest.erase(Next);
  }
  return Ordered;
}

Code Bindings::callBound(StringRef Name, BoundFunction F,
                         const Arguments &With) {
  if (F.Row) {
    if (any_of(With.Given, [](const auto &A) { return A.IsStarred; }))
      return Calls.callVisible(boundValue(F), With, "");
    for (const Api &Row : overloadsOf(*F.Row))
      if (inputCount(Row) == With.Given.size())
        return callRow(Row, F, inOrder(Row, ArrayRef(With.Given)));
    return nullptr;
  }

  Nodes Steps;
  Nodes Operands;
  for (const Arguments::One &A : With.Given)
    Operands.push_back(B.argument(A.Value));
  const Held Status =
      B.hold(Steps, B.named(Op::Library, Name, Operands, ReturnsStatus));
  Code Result = B.unknown();
  // Whoever gets an exported handle can read the memory behind it.
  if (With.Given.size() == 1 && isExport(Name))
    Result = B.let(B.structure(B.unknown()), [&](Held Exported) {
      return B.sequence(
          {B.store(B.field(Exported, "reserved"), With.Given.front().Value),
           Exported});
    });
  if (!F.Raises)
    return B.after(Steps, Exprs.sequenceOf("tuple", {{Status}, {Result}}));
  Steps.push_back(B.branch(Status, B.raise()));
  return B.after(Steps, Result);
}

Code Bindings::boundValue(BoundFunction F) {
  return B.function(
      Defs.thunk({F.Row, (F.Raises ? 1 : 0) + (F.CanFail ? 2 : 0)}, [this, F] {
        const Code Given = B.loadVariable(B.Positional);
        Code Called = B.unseen("", {Given, B.loadVariable(B.Keywords)});
        const Code Count = B.load(B.size(Given));
        for (const Api &Row : overloadsOf(*F.Row)) {
          SmallVector<Arguments::One> Inputs;
          for (size_t I = 0; I != inputCount(Row); ++I)
            Inputs.push_back({B.load(B.index(Given, B.integer(I)))});
          const Code Fits =
              B.both(B.isKnown(Count), B.binary(BinaryOp::Equal, Count,
                                                B.integer(Inputs.size())));
          Called = B.branch(Fits, callRow(Row, F, Inputs), Called);
        }
        return Called;
      }));
}

/// Makes a struct, a handle or the options of a memory resource.
Code Bindings::makeStructure(Syntax Call, StringRef Type,
                             const Arguments &With) {
  const bool IsPool = isPoolOptions(Type) || isPoolProperties(Type);
  // The v2 layer's types have no prefix, and nor have those of cuda.core.
  const bool IsType = Type.starts_with_insensitive("cu") ||
                      (isUpper(Type.front()) &&
                       !isWithin(resolve(Call["func"]).Path, "cuda.core"));
  if (!IsPool && !IsType)
    return nullptr;
  // It wraps a number, or a struct that lives elsewhere.
  if (!isPoolOptions(Type) && !With.Given.empty() &&
      With.Given.front().Keyword.empty())
    return asHandle(With.Given.front().Value);

  Code Contents = B.none();
  if (IsPool) {
    Code &Made = Properties[Call.identity()];
    if (!Made)
      Made = ir::Builder::tracked(B.named(Op::Zero, TargetName),
                                  &poolProperties());
    Contents = B.branch(B.load(Mocked.everything()), B.unknown(), Made);
  }
  Nodes Steps;
  const Held Object = B.hold(Steps, B.structure(Contents));
  for (const auto &[I, A] : enumerate(With.Given)) {
    // The options' fields are ipc_enabled and then max_size.
    const bool MayBeCap = A.IsStarred || (A.Keyword.empty() && I == 1);
    if (MayBeCap || !A.Keyword.empty())
      Steps.push_back(B.store(B.slot(Object, MayBeCap ? "max_size" : A.Keyword),
                              A.IsStarred ? B.unknown() : A.Value));
  }
  return B.after(Steps, Object);
}

} // namespace gpu_tidy::python
