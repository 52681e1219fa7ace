#include "frontend/python/scan/PythonSources.h"
#include "frontend/Model.h"
#include "frontend/Unmodelled.h"
#include "frontend/python/Names.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace gpu_tidy::python {

/// The bytes of code outside the tests that one import may bring along.
static constexpr size_t CheapImport = 128 << 10;

bool isCythonFile(StringRef Path) {
  return is_contained({".pyx", ".pxd", ".pxi"}, path::extension(Path));
}

/// Every module that the text may import. Looking at words is enough, since a
/// name too many does no harm.
static std::vector<std::string> importsIn(StringRef Text) {
  constexpr StringLiteral Keyword = "import";
  std::vector<std::string> Modules;
  for (size_t At = Text.find(Keyword); At != StringRef::npos;
       At = Text.find(Keyword, At + 1)) {
    StringRef Names = Text.substr(At + Keyword.size());
    const bool IsCall =
        Names.consume_front("orskip") || Names.consume_front("_module");
    if (Names.empty() || isWordCharacter(Names.front()))
      continue;
    const bool IsBracketed = Names.ltrim(" \t").starts_with("(");
    size_t End = Names.find_first_of(IsBracketed ? ")" : "\r\n");
    while (End != StringRef::npos &&
           Names.take_front(End).rtrim().ends_with("\\"))
      End = Names.find_first_of("\r\n", End + 2);

    SmallVector<StringRef> Before;
    SmallVector<StringRef> Words;
    const StringRef Line = Text.slice(Text.find_last_of("\r\n;:", At) + 1, At);
    SplitString(Line.ltrim("\xef\xbb\xbf"), Before);
    SplitString(Names.take_front(End), Words, " \t\r\n\\,;()*\"'");
    std::string Prefix;
    if (!IsCall && Before.size() >= 2 && Before.front() == "from") {
      Prefix = Before[1];
      Words.push_back("");
    }
    for (const StringRef Word : Words) {
      const bool NeedsDot =
          !Prefix.empty() && !Word.empty() && Prefix.back() != '.';
      std::string Module = Prefix + (NeedsDot ? "." : "") + Word.str();
      // `import a.b` makes `a` known too.
      while (!Module.empty()) {
        Modules.push_back(Module);
        const size_t Dot = Module.rfind('.');
        Module.resize(Prefix.empty() && Dot != std::string::npos ? Dot : 0);
      }
    }
  }
  return Modules;
}

Script &PythonSources::read(StringRef Path) {
  const auto [Slot, IsNew] = Scripts.try_emplace(Path);
  Script &S = Slot->second;
  if (IsNew) {
    S.Path = Path;
    if (Error Unreadable = readFile(Path).moveInto(S.Text))
      S.Problem = toString(std::move(Unreadable));
  }
  return S;
}

Script &PythonSources::read(const Model &Described) {
  const auto [Slot, IsNew] = Models.try_emplace(&Described);
  Script &S = Slot->second;
  if (IsNew) {
    S.Described = &Described;
    S.IsBuiltIn = !Described.IsUsers;
    S.Path = S.IsBuiltIn ? path::filename(Described.Path) : Described.Path;
    S.Text = Described.Text;
    S.Needs = needsOf(S.Text);
    S.Packages = packagesOf(S.Text);
  }
  return S;
}

/// The models that importing \p Module makes reachable.
ArrayRef<Script *> PythonSources::modelsOf(StringRef Module) {
  const auto [Slot, IsNew] = ModelsByModule.try_emplace(Module);
  if (!IsNew)
    return Slot->second;
  const Model *Own = modelOfScope(SourceLanguage::Python, Module);
  const StringRef Package = Module.split('.').first;
  for (const Model &Each : allModels(SourceLanguage::Python))
    if (&Each == Own || is_contained(read(Each).Packages, Package))
      Slot->second.push_back(&read(Each));
  return Slot->second;
}

bool PythonSources::exists(const Twine &Path) {
  const auto [Slot, IsNew] = Existing.try_emplace(Path.str());
  if (IsNew)
    Slot->second = fs::is_regular_file(Slot->first());
  return Slot->second;
}

/// Whether a module outside the tests is small with all that it imports, or is
/// small itself and uses the GPU. What it imports is then judged in turn.
bool PythonSources::isCheap(StringRef Path) {
  if (const auto Known = CheapModules.find(Path); Known != CheapModules.end())
    return Known->second;
  SetVector<const Script *> Reached;
  Reached.insert(&read(Path));
  size_t Size = 0;
  bool UsesGpu = false;
  for (size_t I = 0; I != Reached.size() && !UsesGpu; ++I) {
    if (Size += Reached[I]->Text.size(); Size > CheapImport)
      break;
    for (const std::string &Module : importsIn(Reached[I]->Text)) {
      UsesGpu |= I == 0 && isCuda(Module) && Size <= CheapImport / 4;
      if (const StringRef Found = locate(Module, Reached[I]->Path);
          !Found.empty())
        Reached.insert(&read(Found));
    }
  }
  return CheapModules[Path] = Size <= CheapImport;
}

/// The module's file, or an empty string.
std::string PythonSources::search(StringRef Module, StringRef Importer) {
  std::string Stem = Module.ltrim('.').str();
  const size_t Level = Module.size() - Stem.size();
  replace(Stem, '.', '/');
  const std::array<std::string, 2> Names = {
      Stem.empty() ? "__init__.py" : Stem + "/__init__.py", Stem + ".py"};

  size_t Depth = 1;
  for (StringRef Folder = path::parent_path(Importer);
       !Folder.empty() && relativeTo(Files.Root, Folder);
       Folder = path::parent_path(Folder), ++Depth)
    for (const std::string &Name : Names)
      if ((Level == 0 || Level == Depth) && exists(Folder + "/" + Name))
        return (Folder + "/" + Name).str();
  if (Level != 0)
    return "";
  // Any folder that is not itself a package may be on the search path.
  for (const std::string &Name : Names)
    if (std::optional<std::string> Path = Files.findHeader(Name, Importer);
        Path &&
        !exists(StringRef(*Path).drop_back(Name.size()) + "__init__.py"))
      return std::move(*Path);
  return "";
}

StringRef PythonSources::locate(StringRef Module, StringRef Importer) {
  const StringRef Package = Module.split('.').first;
  if (Module == "cuda" || isCuda(Module) || isHarmless(Module) ||
      modelOfScope(SourceLanguage::Python, Package) ||
      modelOfScope(SourceLanguage::Python, Module) ||
      !all_of(Module, [](char C) {
        return isWordCharacter(C) || C == '.' || !isASCII(C);
      }))
    return "";
  const auto [Slot, IsNew] =
      Located.try_emplace((path::parent_path(Importer) + "/" + Module).str());
  if (IsNew)
    Slot->second = search(Module, Importer);
  return Slot->second;
}

Script *PythonSources::find(StringRef Module, StringRef Importer,
                            const UnitOptions &Options) {
  const StringRef Path = locate(Module, Importer);
  return !Path.empty() &&
                 (isCheap(Path) || Options.isTestPath(Path, Files.Root))
             ? &read(Path)
             : nullptr;
}

/// The modules that `pytest_plugins` names.
static SmallVector<StringRef> pluginsIn(StringRef Text) {
  const StringRef Value =
      Text.substr(Text.find("pytest_plugins")).split('=').second.ltrim();
  SmallVector<StringRef> Modules;
  SplitString(
      Value.take_front(Value.find_first_of(
          Value.starts_with("[") || Value.starts_with("(") ? "])" : "\n")),
      Modules, " \t\r\n,[(\"'");
  return Modules;
}

void PythonSources::scan(Script &S, const UnitOptions &Options) {
  if (std::exchange(S.IsScanned, true))
    return;
  S.IsTestCode =
      S.Described || S.isConftest() || Options.isTestPath(S.Path, Files.Root);
  for (const std::string &Module : importsIn(S.Text)) {
    S.Helpers.insert_range(modelsOf(Module));
    if (S.IsBuiltIn)
      continue;
    // Most of cuda.bindings wraps compilers and other libraries.
    S.ImportsCuda |=
        isCuda(Module) &&
        (!isWithin(Module, "cuda.bindings") ||
         StringRef(S.Text).contains(".driver") ||
         StringRef(S.Text).contains(".runtime") ||
         is_contained({"driver", "runtime", "_v2"}, lastPart(Module)));
    if (const StringRef Library = unmodelledLibraryOfModule(Module);
        !Library.empty() &&
        modelsOf(Module.substr(0, Module.find('.'))).empty())
      S.Unmodelled.insert(Library);
    if (Script *Helper =
            S.Described ? nullptr : find(Module, S.Path, Options)) {
      S.Imports[Module] = Helper;
      S.Helpers.insert(Helper);
    }
  }
  const StringRef Text = S.IsBuiltIn ? "" : StringRef(S.Text);
  S.MayUseCuda = S.ImportsCuda || (S.Described && !S.IsBuiltIn) ||
                 Text.contains("emPoolProps") ||
                 Text.contains("MemoryResource");
  for (const StringRef Module : pluginsIn(S.Text))
    if (Script *Plugin = find(Module, S.Path, Options))
      S.Plugins.push_back(Plugin);
}

std::vector<StringRef>
PythonSources::possibleUsers(ArrayRef<StringRef> Helpers) {
  if (Helpers.empty())
    return {};
  std::vector<StringRef> All;
  append_range(All, make_filter_range(Files.allFiles(), isPythonFile));
  // Past this many, to search for each costs more than to follow every import.
  constexpr size_t MostSearches = 16;
  SetVector<StringRef> Users(Helpers.begin(), Helpers.end());
  for (size_t I = 0; I != Users.size(); ++I) {
    const StringRef Module = path::stem(Users[I]);
    if (Module == "conftest" || Module == "__init__" || I == MostSearches)
      return All;
    for (const StringRef Other : All)
      if (holdsWord(read(Other).Text, Module))
        Users.insert(Other);
  }
  return {Users.begin() + Helpers.size(), Users.end()};
}

SetVector<Script *> PythonSources::neededBy(Script &Main,
                                            const UnitOptions &Options) {
  SetVector<Script *> Needed;
  Needed.insert(&Main);
  const StringRef Text = Main.Text;
  if (Text.contains("def test") || Text.contains("fixture")) {
    for (StringRef Folder = path::parent_path(Main.Path);
         !Folder.empty() && relativeTo(Files.Root, Folder);
         Folder = path::parent_path(Folder)) {
      const std::string Path = (Folder + "/conftest.py").str();
      if (exists(Path) && Needed.insert(&read(Path)))
        Main.Conftests.push_back(Needed.back());
    }
  }
  // The lowering itself refers to these.
  for (const Model &Each : allModels(SourceLanguage::Python))
    if (is_contained({ContainersModel, CleanupsModel, CoreModel},
                     StringRef(read(Each).Path)))
      Needed.insert(&read(Each));
  for (size_t I = 0; I != Needed.size(); ++I) {
    scan(*Needed[I], Options);
    Needed.insert_range(Needed[I]->Helpers);
    for (Script *Plugin : Needed[I]->Plugins)
      if (Needed.insert(Plugin); !is_contained(Main.Conftests, Plugin))
        Main.Conftests.push_back(Plugin);
  }
  return Needed;
}

} // namespace gpu_tidy::python
