#include "frontend/cxx/flags/Database.h"
#include "support/Files.h"
#include "support/Text.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace clang::tooling;
namespace fs = llvm::sys::fs;

namespace gpu_tidy::cxx {

static constexpr StringLiteral FileName = "/compile_commands.json";

static Expected<json::Value> parseJson(StringRef Text) {
  return json::parse(json::isUTF8(Text) ? Text : json::fixUTF8(Text));
}

bool Database::isDatabase(StringRef Text) {
  const std::optional<json::Value> Parsed =
      expectedToOptional(parseJson(withoutMark(Text)));
  const json::Array *Entries = Parsed ? Parsed->getAsArray() : nullptr;
  return Entries && all_of(*Entries, [](const json::Value &Entry) {
           const json::Object *Fields = Entry.getAsObject();
           return Fields && Fields->get("file") && Fields->get("directory");
         });
}

Expected<Database> Database::load(StringRef Path) {
  Database Loaded;
  Loaded.Path =
      fs::is_directory(Path) ? (Path.rtrim('/') + FileName).str() : Path.str();
  const auto Unreadable = [&](const Twine &Why) {
    return createStringError("cannot read the compile database '" +
                             Loaded.Path + "': " + Why);
  };
  const auto Text = MemoryBuffer::getFile(Loaded.Path);
  if (!Text)
    return Unreadable(Text.getError().message());
  // Clang's reader takes any YAML, and prints its own complaints.
  const StringRef Json = withoutMark((*Text)->getBuffer());
  if (Expected<json::Value> Parsed = parseJson(Json); !Parsed)
    return Unreadable(toString(Parsed.takeError()));
  std::string Problem;
  const auto Commands = JSONCompilationDatabase::loadFromBuffer(
      Json, Problem, JSONCommandLineSyntax::Gnu);
  if (!Commands)
    return Unreadable(Problem);

  for (CompileCommand &Command : Commands->getAllCompileCommands()) {
    SmallString<128> Directory(Command.Directory), File(Command.Filename), Real;
    sys::path::make_absolute(sys::path::parent_path(Loaded.Path), Directory);
    std::ignore = fs::make_absolute(Directory);
    sys::path::make_absolute(Directory, File);
    Loaded.Entries.try_emplace(
        std::string(fs::real_path(File, Real) ? File : Real),
        Entry{std::string(Directory), std::move(Command.CommandLine)});
  }
  return Loaded;
}

std::optional<std::string> Database::discover(StringRef Named, StringRef Root) {
  if (!Named.empty())
    return Named.str();
  for (const StringRef Folder :
       {"", "/build", "/cmake-build-release", "/cmake-build-debug", "/out",
        "/out/build", "/_build", "/builddir", "/build/Release", "/build/Debug",
        "/build/latest"})
    if (fs::exists(Root + Folder + FileName))
      return (Root + Folder + FileName).str();
  return std::nullopt;
}

Expected<std::optional<CompileFlags>>
Database::flagsFor(StringRef RealPath) const {
  const auto Found = Entries.find(RealPath);
  if (Found == Entries.end())
    return std::nullopt;
  Expected<CompileFlags> Flags =
      translate(Found->second.Command, Found->second.Directory, RealPath);
  if (!Flags)
    return createStringError("the command for '" + RealPath + "' in '" + Path +
                             "' is not usable: " + toString(Flags.takeError()));
  Flags->Source = Path;
  return std::move(*Flags);
}

Expected<std::string> Database::translated(ArrayRef<std::string> Extra) const {
  json::Array Exported;
  for (const auto &[File, Original] : Entries) {
    if (!isCxxFile(File))
      continue;
    Expected<std::optional<CompileFlags>> Found = flagsFor(File);
    if (!Found)
      return Found.takeError();
    const CompileFlags &Flags = **Found;
    std::vector<std::string> Command{Flags.In == Language::C ? "clang"
                                                             : "clang++"};
    append_range(Command, Flags.languageArguments());
    append_range(Command, Flags.Arguments);
    if (Flags.In == Language::Cuda)
      append_range(Command, Extra);
    for (const std::string &Header : Flags.ForcedIncludes)
      Command.insert(Command.end(), {"-Xclang", "-include", "-Xclang", Header});
    Command.insert(Command.end(),
                   {"-ferror-limit=0", "-fno-spell-checking", "-c", File});
    Exported.push_back(json::Object{{"directory", Original.Directory},
                                    {"file", File},
                                    {"arguments", Command}});
  }
  return formatv("{0:2}\n", json::Value(std::move(Exported))).str();
}

} // namespace gpu_tidy::cxx
