#include "tool/Configuration.h"
#include "checks/Check.h"
#include "clang-tidy/GlobList.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace gpu_tidy {

/// As clang-tidy splits them, so a line that starts with '#' matches nothing.
static SmallVector<std::string> splitGlobs(StringRef Globs) {
  SmallVector<std::string> Each;
  const clang::tidy::GlobList List(Globs);
  for (const auto &Glob : List.getItems())
    if (!Glob.Text.empty() && !Glob.Text.starts_with("#"))
      Each.push_back((Glob.IsPositive ? "" : "-") + Glob.Text.str());
  return Each;
}

static bool isOurs(StringRef Glob) {
  return Glob.ltrim('-').starts_with("gpu-");
}

Error validateChecks(StringRef Globs) {
  for (const StringRef Glob : splitGlobs(Globs)) {
    const clang::tidy::GlobList Matcher(Glob.ltrim('-'));
    if (none_of(allChecks(),
                [&](const Check *C) { return Matcher.contains(C->Name); }) &&
        (isOurs(Glob) || !Glob.starts_with("-")))
      return createStringError("unknown check '" + Glob.ltrim('-') +
                               "'; see --list-checks");
  }
  return Error::success();
}

static std::string textOf(yaml::Node *N) {
  SmallString<64> Storage;
  if (auto *Scalar = dyn_cast_if_present<yaml::ScalarNode>(N))
    return Scalar->getValue(Storage).str();
  if (auto *Block = dyn_cast_if_present<yaml::BlockScalarNode>(N))
    return Block->getValue().str();
  std::string Joined;
  if (auto *List = dyn_cast_if_present<yaml::SequenceNode>(N))
    for (yaml::Node &Item : *List)
      Joined += textOf(&Item) + ",";
  return Joined;
}

static CheckOptions pairsOf(yaml::Node *N) {
  CheckOptions Pairs;
  if (auto *Map = dyn_cast_if_present<yaml::MappingNode>(N))
    for (yaml::KeyValueNode &Pair : *Map) {
      std::string Key = textOf(Pair.getKey());
      Pairs.emplace_back(std::move(Key), textOf(Pair.getValue()));
    }
  // The older form is a list of {key: ..., value: ...}.
  if (auto *List = dyn_cast_if_present<yaml::SequenceNode>(N))
    for (yaml::Node &Item : *List) {
      auto &Option = Pairs.emplace_back();
      for (auto &[Key, Value] : pairsOf(&Item))
        (Key == "key" ? Option.first : Option.second) = std::move(Value);
    }
  return Pairs;
}

// clang-tidy's own reader rejects keys that it does not know, which a file for
// another of its versions has.
Expected<Configuration::Entries> Configuration::entriesIn(StringRef Folder) {
  while (!Folder.empty() && !sys::fs::is_regular_file(Folder + "/.clang-tidy"))
    Folder = sys::path::parent_path(Folder);
  if (Folder.empty())
    return Entries();
  const std::string Path = (Folder.rtrim('/') + "/.clang-tidy").str();
  const auto Invalid = [&](const Twine &Why) {
    return createStringError("cannot read '" + Path + "': " + Why);
  };
  const auto Text = MemoryBuffer::getFile(Path);
  if (!Text)
    return Invalid(Text.getError().message());

  std::string Problem;
  SourceMgr Sources;
  Sources.setDiagHandler(
      [](const SMDiagnostic &D, void *Into) {
        *static_cast<std::string *>(Into) =
            ("line " + Twine(D.getLineNo()) +
             " is not valid YAML: " + D.getMessage())
                .str();
      },
      &Problem);
  yaml::Stream Stream((*Text)->getMemBufferRef(), Sources);
  yaml::Node *Root = Stream.begin()->getRoot();
  Entries Own;
  bool Inherits = false;
  if (auto *Map = dyn_cast_if_present<yaml::MappingNode>(Root)) {
    for (yaml::KeyValueNode &Pair : *Map) {
      const std::string Key = textOf(Pair.getKey());
      if (Key == "Checks")
        Own.Checks =
            join(make_filter_range(splitGlobs(textOf(Pair.getValue())), isOurs),
                 ",");
      else if (Key == "CheckOptions")
        Own.Options = pairsOf(Pair.getValue());
      else if (Key == "InheritParentConfig")
        Inherits = yaml::parseBool(textOf(Pair.getValue())).value_or(false);
    }
  } else if (Problem.empty() && !isa_and_present<yaml::NullNode>(Root)) {
    Problem = "it is not a YAML mapping";
  }
  if (!Problem.empty())
    return Invalid(Problem);
  if (Error Unknown = validateChecks(Own.Checks))
    return Invalid(toString(std::move(Unknown)));
  for (const auto &[Key, Value] : Own.Options)
    if (Error Unknown = Settings().set(Key, Value))
      return Invalid(toString(std::move(Unknown)));

  Expected<Entries> All =
      entriesIn(Inherits ? sys::path::parent_path(Folder) : "");
  if (All) {
    All->Checks += "," + Own.Checks;
    append_range(All->Options, Own.Options);
  }
  return All;
}

Expected<Settings> Configuration::settingsIn(StringRef Folder) {
  if (const auto Known = ByFolder.find(Folder); Known != ByFolder.end())
    return Known->second;
  Expected<Entries> Read = entriesIn(Folder);
  if (!Read)
    return Read.takeError();
  Settings Result;
  Result.select("gpu-*," + Read->Checks + "," + Overrides.Checks);
  for (const auto &[Key, Value] : Read->Options)
    cantFail(Result.set(Key, Value));
  for (const auto &[Key, Value] : Overrides.Options) {
    // --strict also overrides the option as set for single checks.
    if (Key == "Strict")
      Result.Strict.clear();
    if (Error Invalid = Result.set(Key, Value))
      return Invalid;
  }
  return ByFolder[Folder] = Result;
}

} // namespace gpu_tidy
