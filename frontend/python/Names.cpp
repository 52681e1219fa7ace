#include "frontend/python/Names.h"
#include "analysis/ir/IR.h"
#include "frontend/Model.h"
#include "frontend/Vocabulary.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace gpu_tidy::python {

/// Whether \p Word is in a list of words that spaces separate.
static bool isAmong(StringRef Word, StringRef Words) {
  return !Word.empty() &&
         holdsWord(Words, Word, [](char C) { return C != ' '; });
}

bool isWithin(StringRef Path, StringRef Package) {
  return Path.consume_front(Package) && (Path.empty() || Path.front() == '.');
}

bool isWithinAny(StringRef Path, ArrayRef<StringRef> Any) {
  return any_of(Any,
                [&](StringRef Package) { return isWithin(Path, Package); });
}

StringRef lastPart(StringRef Path) { return Path.substr(Path.rfind('.') + 1); }

bool isCuda(StringRef Path) {
  return isWithinAny(
      Path, {"cuda.bindings", "cuda.core", "cuda.cuda", "cuda.cudart"});
}

/// Finds "cuMemcpyDtoH" from "memcpy_dtoh_v2", given the prefix "cu".
static const Api *findSnakeCase(StringRef Prefix, StringRef Name) {
  static const StringMap<const Api *> ByLetters = [] {
    StringMap<const Api *> Rows;
    for (const Api &Row : allApis())
      Rows.try_emplace(StringRef(Row.Name).lower(), &Row);
    return Rows;
  }();
  if (const auto [Stem, Version] = Name.rsplit("_v"); all_of(Version, isDigit))
    Name = Stem;
  std::string Letters = (Prefix + Name).str();
  std::erase(Letters, '_');
  return ByLetters.lookup(Letters);
}

std::optional<BoundFunction> findBoundFunction(StringRef Path) {
  const auto [Module, Name] = Path.rsplit('.');
  const bool IsModels =
      isWithinAny(Module, {"_model.driver", "_model.runtime"});
  if ((!isCuda(Path) && !IsModels) || Name.empty())
    return std::nullopt;
  // The runtime's types are named like its functions.
  const bool IsType =
      Name.ends_with("_t") || isPoolProperties(Name) ||
      (!findApi(Name) && !Name.contains("Get") && !Name.contains("Set") &&
       any_of(
           ArrayRef<StringRef>{"Desc", "Params", "Parms", "Location", "Prop"},
           [Name = Name](StringRef Suffix) { return Name.ends_with(Suffix); }));
  if (familyOf(Name) && !IsType)
    return BoundFunction{findApi(Name), false};
  const StringRef Layer = lastPart(Module);
  if (Name.lower() != Name || !isAmong(Layer, "driver runtime"))
    return std::nullopt;
  return BoundFunction{findSnakeCase(Layer == "driver" ? "cu" : "cuda", Name),
                       true, !IsModels};
}

bool isExport(StringRef Name) {
  return Name.contains("IpcGet") || Name.starts_with("ipc_get_") ||
         Name.ends_with("ExportPointer") || Name == "mem_pool_export_pointer";
}

bool isOutput(const ApiParameter &P) {
  return P.Part == Role::Out ||
         (P.Part == Role::None &&
          (isAmong(P.Type, "size_t* CUgraphNode* cudaGraphNode_t*") ||
           StringRef(P.Type).ends_with("QueryResult*")));
}

Role roleOfKeyword(StringRef Keyword) {
  const std::string Letters = Keyword.lower();
  const StringRef Word = Letters;
  if (Word.ends_with("stream"))
    return Role::Stream;
  if (Word.ends_with("event"))
    return Role::Event;
  return StringSwitch<Role>(Word)
      .Cases({"dev", "device"}, Role::Device)
      .Cases({"dst", "dstdevice", "dsthost", "devptr"}, Role::To)
      .Cases({"src", "srcdevice", "srchost"}, Role::From)
      .Cases({"pool", "mempool"}, Role::Pool)
      .Default(Role::None);
}

std::optional<int64_t> valueOfConstant(StringRef Path) {
  // Every layer spells an enumerator its own way, but with the same words.
  std::string Letters = Path.lower();
  std::erase(Letters, '_');
  const StringRef Whole = Letters;
  const StringRef Name = lastPart(Whole);
  struct Constant {
    StringRef Kind, Ending;
    int64_t Value;
  };
  static constexpr Constant Known[] = {{"", "success", 0},
                                       {"", "notready", 600},
                                       {"locationtype", "device", 1},
                                       {"allocationtype", "pinned", 1},
                                       {"allocationtype", "managed", 2},
                                       {"access", "protnone", 0},
                                       {"access", "protread", 1},
                                       {"access", "protreadwrite", 3},
                                       {"stream", "nonblocking", 1},
                                       {"stream", "default", 0},
                                       {"mempool", "eventdependencies", 1},
                                       {"mempool", "opportunistic", 2},
                                       {"mempool", "internaldependencies", 3},
                                       {"mempool", "releasethreshold", 4},
                                       {"", "streamlegacy", 1},
                                       {"", "streamperthread", 2}};
  for (const Constant &C : Known)
    if (Name.ends_with(C.Ending) && Whole.contains(C.Kind))
      return C.Value;
  // Any other error only has to differ from the rest.
  if (Name.starts_with("cudaerror") && Name != "cudaerrort" &&
      Name != "cudaerror")
    return 1000 + (ir::keyOf(Name) & 0xffffff);
  return std::nullopt;
}

StringRef modelFieldName(StringRef Name) {
  return StringSwitch<StringRef>(Name)
      .Case("max_size", "maxSize")
      .Case("alloc_type", "allocType")
      .Case("pool_props", "poolProps")
      .Default(Name);
}

bool isPoolOptions(StringRef Name) {
  return Name == "DeviceMemoryResourceOptions" ||
         Name == "PinnedMemoryResourceOptions";
}

bool isPoolProperties(StringRef Name) {
  return Name == "MemPoolProps_v1" ||
         (Name.starts_with_insensitive("cu") &&
          findDescriptor(Name) == &poolProperties());
}

bool isPoolName(StringRef Name) {
  return isPoolOptions(Name) || isPoolProperties(Name) ||
         Name == "DeviceMemoryResource" || Name == "PinnedMemoryResource";
}

static const Api *findRow(StringRef Name) {
  if (const Api *Row = findApi(Name); Row || !Name.contains('_'))
    return Row;
  const Api *OfDriver = findSnakeCase("cu", Name);
  return OfDriver ? OfDriver : findSnakeCase("cuda", Name);
}

/// Each function of the models of CUDA's own packages. A class goes by what its
/// constructor does.
static std::vector<Vocabulary::Definition> modelDefinitions() {
  std::vector<Vocabulary::Definition> All;
  for (const Model &Each : allModels(SourceLanguage::Python)) {
    if (Each.IsUsers || !Each.Text.contains("model: modules cuda."))
      continue;
    StringRef Class, Before;
    All.emplace_back();
    forEachWord(Each.Text, [&](StringRef Word) {
      if (Before == "class")
        Class = Word;
      if (Before == "def" || Before == "class")
        All.push_back({{Word == "__init__" ? Class : Word}, {}});
      else
        All.back().Mentions.push_back(Word);
      Before = Word;
    });
  }
  return All;
}

std::optional<Features> featuresOfName(StringRef Name, bool PlainWords) {
  static const Vocabulary Words(findRow, modelDefinitions());
  if (isPoolName(Name))
    return HasPoolProperties | AcquiresPool | shareIntrinsic().features() |
           CopiesAsynchronously;
  if (isExport(Name))
    return shareIntrinsic().features() | CopiesAsynchronously;
  if (!PlainWords && !findApi(Name))
    return std::nullopt;
  const Features Has = Words.lookup(Name).Has;
  return Has != 0 || findRow(Name) ? std::optional(Has) : std::nullopt;
}

bool isHarmless(StringRef Path) {
  if (Path.consume_front("builtins."))
    return Path.ends_with("Error") ||
           isAmong(Path,
                   "abs all any bin bool bytes callable chr divmod float "
                   "format hash hex id issubclass max memoryview min open "
                   "ord pow print repr round sorted str sum type");
  return isAmong(Path.split('.').first,
                 "array ctypes datetime gc json logging math numpy "
                 "os pathlib platform pytest random re string struct sys "
                 "tempfile textwrap time typing warnings") &&
         Path != "pytest.raises";
}

bool isViewMethod(StringRef Name) {
  return isAmong(Name, "cast ravel reshape squeeze transpose view");
}

bool isReadingMethod(StringRef Name) {
  return (Name.starts_with("assert") && !Name.starts_with("assertRaises")) ||
         isAmong(
             Name,
             "all any argmax argmin astype flatten item max mean memcmp min "
             "nonzero prod std sum tobytes tolist");
}

bool isHarmlessMethod(StringRef Name) {
  return isReadingMethod(Name) || isViewMethod(Name) ||
         isAmong(Name, "critical debug decode encode endswith error fill "
                       "format getoption info lower split "
                       "startswith strip upper warning __contains__");
}

} // namespace gpu_tidy::python
