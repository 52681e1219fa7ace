#include "frontend/Model.h"
#include "support/Embedded.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"
#include <map>

using namespace llvm;

namespace gpu_tidy {

/// For each SourceLanguage.
using ModelSet = std::array<std::vector<Model>, 2>;

static Error readDirective(StringRef Directive, Model &Into) {
  const auto [Key, Values] = Directive.rtrim().split(' ');
  if (!is_contained({"follow", "headers", "namespaces", "names", "modules"},
                    Key))
    return createStringError("unknown directive '" + Key + "'");
  Into.IsFollowed |= Key == "follow";
  SmallVector<StringRef> Globs;
  SplitString(Values, Globs);
  for (StringRef Glob : Globs) {
    const bool Admits = !Glob.consume_front("!");
    Expected<GlobPattern> Pattern = GlobPattern::create(Glob);
    if (!Pattern)
      return Pattern.takeError();
    (Key == "headers" ? Into.Headers : Into.Scopes)
        .emplace_back(std::move(*Pattern), Admits);
    if (Admits && Key != "headers")
      Into.Marks.push_back((Glob.substr(0, Glob.find_first_of("*?[")) +
                            (Key == "names" ? "" : "::"))
                               .str());
  }
  return Error::success();
}

SmallVector<StringRef> namesStoodFor(StringRef Text) {
  SmallVector<StringRef> Globs;
  while (!(Text = Text.split("STANDS_FOR(").second).empty())
    SplitString(Text.split(')').first, Globs, "\" \r\n");
  return Globs;
}

static Error errorAt(StringRef Path, size_t Line, Error Cause) {
  return createStringError(displayPath(Path) + ":" + Twine(Line) + ": " +
                           toString(std::move(Cause)));
}

static Expected<Model> readModel(StringRef Path, StringRef Text) {
  Model Read{Path, Text};
  for (line_iterator Line({Text, Path}); !Line.is_at_end(); ++Line)
    if (StringRef Directive = Line->ltrim("\xEF\xBB\xBF/# ");
        Directive.consume_front("model: "))
      if (Error Invalid = readDirective(Directive, Read))
        return errorAt(Path, Line.line_number(), std::move(Invalid));
  return Read;
}

static const ModelSet &builtInModels() {
  static const ModelSet BuiltIn = [] {
    ModelSet All;
    auto Paths = to_vector(embeddedFiles().keys());
    sort(Paths);
    for (const StringRef Path : Paths)
      if (Path.starts_with("models/"))
        All[isPythonFile(Path)].push_back(
            cantFail(readModel(Path, embeddedFiles().lookup(Path))));
    return All;
  }();
  return BuiltIn;
}

/// Unless it says otherwise, it is named after its module or its headers.
static Error addUsers(StringRef Path, ModelSet &Into) {
  static BumpPtrAllocator Kept;
  const auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(displayPath(Path), File.getError());
  StringSaver Saver(Kept);
  Expected<Model> Read =
      readModel(Saver.save(Path), Saver.save((*File)->getBuffer()));
  if (!Read)
    return Read.takeError();
  const StringRef Text = Read->Text;
  for (const StringRef Glob : namesStoodFor(Text))
    if (Error Invalid = GlobPattern::create(Glob).takeError())
      return errorAt(Path,
                     Text.take_front(Glob.data() - Text.data()).count('\n') + 1,
                     std::move(Invalid));
  Read->IsUsers = true;
  const bool IsPython = isPythonFile(Path);
  const std::string Stem = sys::path::stem(Path).str();
  if (IsPython ? Read->Scopes.empty() : Read->Headers.empty())
    if (Error Invalid = readDirective(
            Saver.save(IsPython ? "modules " + Stem + " " + Stem + ".*"
                                : "headers " + Stem + "/* " + Stem + ".*"),
            *Read))
      return createFileError(displayPath(Path), std::move(Invalid));
  Into[IsPython].push_back(std::move(*Read));
  return Error::success();
}

static const ModelSet *&currentModels() {
  static const ModelSet *Current = &builtInModels();
  return Current;
}

/// The nearest come first.
static Expected<std::vector<std::string>>
findModels(StringRef From, ArrayRef<std::string> Folders) {
  constexpr StringLiteral Usual = ".gpu-tidy/models";
  std::vector<std::string> Paths;
  for (const StringRef Folder :
       concat<const std::string>(Folders, std::array{Usual.str()})) {
    bool Exists = Folder == Usual;
    for (StringRef Base = From; !Base.empty();
         Base = sys::path::parent_path(Base)) {
      SmallString<128> Full(Folder), Real;
      sys::path::make_absolute(Base, Full);
      if (sys::fs::real_path(Full, Real) || !sys::fs::is_directory(Real))
        continue;
      Exists = true;
      const size_t First = Paths.size();
      std::error_code Failure;
      for (sys::fs::directory_iterator Entry(Real, Failure), End;
           Entry != End && !Failure; Entry.increment(Failure))
        if ((isHeader(Entry->path()) || isPythonFile(Entry->path())) &&
            !is_contained(Paths, Entry->path()))
          Paths.push_back(Entry->path());
      if (Failure)
        return createFileError(displayPath(Real), Failure);
      sort(drop_begin(Paths, First));
    }
    if (!Exists)
      return createStringError("the folder '" + Folder +
                               "' of the option 'Models' is neither in '" +
                               displayPath(From) + "' nor above it");
  }
  return Paths;
}

Error useModelsFor(StringRef File, ArrayRef<std::string> Folders) {
  static std::map<std::vector<std::string>, ModelSet> ByPaths;
  static StringMap<const ModelSet *> ByRequest;
  const StringRef From = sys::path::parent_path(File);
  const ModelSet *&Chosen =
      ByRequest[(From + "\n" + join(Folders, "\n")).str()];
  if (!Chosen) {
    Expected<std::vector<std::string>> Paths = findModels(From, Folders);
    if (!Paths)
      return Paths.takeError();
    if (!ByPaths.contains(*Paths)) {
      ModelSet All;
      for (const StringRef Path : *Paths)
        if (Error Invalid = addUsers(Path, All))
          return Invalid;
      for (auto [Own, BuiltIn] : zip(All, builtInModels()))
        append_range(Own, BuiltIn);
      ByPaths[*Paths] = std::move(All);
    }
    Chosen = &ByPaths[*Paths];
  }
  currentModels() = Chosen;
  return Error::success();
}

ArrayRef<Model> allModels(SourceLanguage In) {
  return (*currentModels())[static_cast<size_t>(In)];
}

bool isUsersModel(StringRef Path) {
  return any_of((*currentModels())[isPythonFile(Path)],
                [&](const Model &Each) { return Each.Path == Path; });
}

static bool matches(const Model::Globs &Globs, StringRef Name) {
  for (const auto &[Glob, Admits] : reverse(Globs))
    if (Glob.match(Name))
      return Admits;
  return false;
}

const Model *modelOfScope(SourceLanguage In, StringRef Scope) {
  for (const Model &Each : allModels(In))
    if (matches(Each.Scopes, Scope))
      return &Each;
  return nullptr;
}

const Model *modelOfHeader(StringRef Included) {
  for (const Model &Each : allModels(SourceLanguage::Cxx))
    if (matches(Each.Headers, Included))
      return &Each;
  return nullptr;
}

} // namespace gpu_tidy
