#include "frontend/python/lower/Lowering.h"

using namespace llvm;

namespace gpu_tidy::python {

using namespace ir;

Code Intrinsics::modelFunction(StringRef File, StringRef Name) {
  return Exprs.valueOf(
      Names.resolve(*Names.moduleOf(Sources.model(File)).find(Name)));
}

Code Intrinsics::importedValue(StringRef Path) {
  if (Path == "_model.ACTS_ON_CURRENT_CONTEXT") {
    // cuda.core left `experimental` long before its devices acted on
    // themselves.
    const StringRef Text = Sources.main().text();
    const size_t Old = Text.count("cuda.core.experimental");
    return B.integer(Old != 0 && Old == Text.count("cuda.core"));
  }
  if (Path == "typing.TYPE_CHECKING")
    return B.integer(0);
  if (Path == "builtins.setattr")
    return ForModels.mayRestoreLater();
  if (!isCuda(Path))
    return B.ask(Path);
  if (isPoolOptions(lastPart(Path)))
    return modelFunction(CoreModel, "_pool_options");
  if (const std::optional<BoundFunction> F = findBoundFunction(Path);
      F && F->Row)
    return Driver.boundValue(*F);
  Path.consume_back(".value");
  const std::optional<int64_t> Number = valueOfConstant(Path);
  return Number ? B.integer(*Number) : B.ask(lastPart(Path));
}

Code Intrinsics::isInstance(Held Object, Syntax Class) {
  if (Class.is("Tuple")) {
    Code Any = B.integer(0);
    for (const Syntax Each : Class.list("elts"))
      Any = B.branch(isInstance(Object, Each), B.integer(1), Any);
    return Any;
  }
  const Meaning Is = resolve(Class);
  const Code Unsure = B.ask(("isinstance " + Class.lastName()).str(), Object);
  if (Is.Is == Meaning::Class)
    return B.branch(B.is(Object, UnknownShape), Unsure,
                    B.hasOverrider(Object, ancestorMark(Is.Body->name())));
  if (Is.Is != Meaning::Imported)
    return Unsure;
  const Code IsInteger =
      Is.Path == "builtins.int"
          ? B.branch(B.is(Object, NumberShape), B.integer(1), Unsure)
          : Unsure;
  return isCuda(Is.Path) || isWithin(Is.Path, "builtins")
             ? B.both(B.negate(B.isSequence(Object)), IsInteger)
             : Unsure;
}

Code Intrinsics::callBuiltin(Syntax Call, StringRef Name,
                             const Arguments &With) {
  if (With.Given.empty())
    return nullptr;
  const Held First = With.Given.front().Value;
  if (Name == "len")
    return B.length(First);
  if (Name == "int")
    return Driver.asHandle(First);
  if (Name == "bool")
    return B.truth(Special.truth(First));
  if (Name == "isinstance")
    return isInstance(First, Call.argument("", 1));

  const std::optional<StringRef> Attribute = Call.argument("", 1).string();
  const Held Third = With.Given.size() == 3 ? With.Given[2].Value : nullptr;
  if (!Attribute && Name == "setattr")
    return B.sequence({ForModels.restoreSomehow(),
                       Calls.callUnseen("builtins.setattr", nullptr, With)});
  if (!Attribute)
    return nullptr;
  if (Name == "setattr" && Third)
    return B.setAttribute(First, *Attribute, Third);
  if (Name == "getattr" && !Third)
    return B.attribute(First, *Attribute);
  if (Name != "getattr" && Name != "hasattr")
    return nullptr;
  return B.let(B.findAttribute(First, *Attribute), [&](Held Found) {
    const Code IsMissing = B.is(Found, UnsetShape);
    return Third ? B.branch(IsMissing, Third, Found)
                 : B.branch(B.is(First, InstanceShape), B.negate(IsMissing),
                            B.ask(("hasattr " + *Attribute).str(), First));
  });
}

Code Intrinsics::callFramework(StringRef Path, const Arguments &With) {
  const Arguments::One *First =
      With.Given.empty() ? nullptr : With.Given.data();
  if (Path == "pytest.skip" || Path == "pytest.xfail")
    return B.skip();
  // It neither calls nor keeps what it is given.
  if (Path == "weakref.ref" && With.Given.size() == 1)
    return B.unknown();
  if (Path == "pytest.fail")
    return B.make(Op::Assert, B.integer(0), Throws);
  if (is_contained({"pytest.exit", "sys.exit", "os._exit", "os.abort"}, Path))
    return B.make(Op::Exit);
  if (Path == "pytest.importorskip" && First)
    return isWithin(First->Source.string().value_or(""), "cuda")
               ? B.unknown()
               : B.branch(B.ask(Path, First->Value), B.unknown(), B.skip());

  // Host arrays, and the views of them and of pointers.
  const auto [Module, Name] = Path.rsplit('.');
  if (Path == "builtins.bytearray" || Path == "ctypes.create_string_buffer" ||
      Path == "array.array" ||
      (Module == "numpy" &&
       is_contained({"arange", "array", "empty", "full", "ones", "zeros"},
                    Name.split("_like").first)))
    return B.numbered(Op::New, UntilEntryEnds);
  if (First && is_contained({"builtins.memoryview", "ctypes.addressof",
                             "ctypes.byref", "ctypes.c_void_p", "ctypes.cast",
                             "numpy.asarray", "numpy.ctypeslib.as_array",
                             "numpy.frombuffer", "numpy.from_dlpack"},
                            Path))
    return Driver.asHandle(First->Value);
  const auto IsScalar = [](StringRef Type) {
    return Type.starts_with("ctypes.c_") && !Type.ends_with("_p");
  };
  const bool IsPlaced = First && Name == "from_address";
  if (IsScalar(IsPlaced ? Module : Path) &&
      (IsPlaced ||
       (Module == "ctypes" && (!First || First->Source.integer() == 0))))
    return B.let(IsPlaced ? First->Value : B.make(Op::New), [&](Held Address) {
      return Defs.construct(Names.modelClass(ContainersModel, "_Scalar"),
                            {{}, {{Address}}});
    });
  return nullptr;
}

static bool readsArrays(StringRef Path) {
  if (isWithin(Path, "numpy"))
    return !is_contained(
        {"copyto", "dtype", "ndim", "shape", "shares_memory", "size"},
        lastPart(Path));
  return is_contained({"builtins.all", "builtins.any", "builtins.bytes",
                       "builtins.max", "builtins.min", "builtins.sorted",
                       "builtins.sum", "ctypes.string_at", "struct.unpack",
                       "struct.unpack_from"},
                      Path);
}

/// Whether the host needs the contents of a device's array that it is given.
static bool fetchesArrays(StringRef Path) {
  return readsArrays(Path) || isWithin(Path, "math") ||
         is_contained({"builtins.float", "builtins.print", "builtins.repr",
                       "builtins.str", "pytest.approx"},
                      Path);
}

Code Intrinsics::callImported(Syntax Call, StringRef Path) {
  if (const Syntax Only = Call.argument("", 0);
      readsArrays(Path) && Only.is("Compare"))
    return Special.truth(Exprs.elementwise(Only));
  const Arguments With = Calls.argumentsOf(Call);
  if (Scope *Modelled = Names.standIn(Path))
    return B.after(With.Steps,
                   Calls.callVisible(Defs.closure(*Modelled), With, ""));
  const auto [Module, Name] = Path.rsplit('.');
  Code Called = nullptr;
  if (Module == "_model" && Here->File.Source.Described)
    Called = ForModels.call(Name, With);
  else if (const std::optional<BoundFunction> F = findBoundFunction(Path))
    Called = Driver.callBound(Name, *F, With);
  else if (isCuda(Path))
    Called = Driver.makeStructure(Call, Name, With);
  else if (Module == "builtins")
    Called = callBuiltin(Call, Name, With);
  if (!Called)
    Called = callFramework(Path, With);

  if (!Called && isHarmless(Path)) {
    Nodes Values;
    for (const Arguments::One &A : With.Given)
      Values.push_back(A.Value);
    Called = B.ask(Path, Values, readsArrays(Path) ? ReadsArguments : 0);
    if (fetchesArrays(Path))
      Called = B.sequence({Special.fetch(Values), Called});
    else if (Path == "builtins.abs" && !Values.empty())
      Called = Special.special(Values.front(), "__operate__", B.none(), Called);
  }
  return B.after(With.Steps,
                 Called ? Called : Calls.callUnseen(Path, nullptr, With));
}

} // namespace gpu_tidy::python
