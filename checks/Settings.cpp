#include "checks/Settings.h"
#include "checks/Check.h"
#include "clang-tidy/GlobList.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace gpu_tidy {

void Settings::select(StringRef Globs) {
  const clang::tidy::GlobList List(Globs);
  std::vector<const Check *> Selected;
  for (const Check *C : allChecks()) {
    const auto NamesIt = [&](const auto &Glob) {
      return Glob.IsPositive && Glob.Text == C->Name;
    };
    if (List.contains(C->Name) &&
        (C->OnByDefault || any_of(List.getItems(), NamesIt)))
      Selected.push_back(C);
  }
  enable(Selected);
}

void Settings::enable(ArrayRef<const Check *> Checks) {
  Enabled = Checks;
  Interests.clear();
  for (const Check *C : Checks)
    Interests.push_back(C->Needs);
}

static std::vector<std::string> parseList(StringRef Value) {
  SmallVector<StringRef> Items;
  SplitString(Value, Items, ";, \t\r\n");
  return {Items.begin(), Items.end()};
}

/// A size or a constant's name as C, and nothing else: the value can come from
/// a stranger's file, and is written into sources.
static std::optional<std::string> spellCap(StringRef Value) {
  if (Regex("^(::)?[A-Za-z_][A-Za-z0-9_]*(::[A-Za-z_][A-Za-z0-9_]*)*$")
          .match(Value))
    return Value.str();
  uint64_t Count = 0;
  if (Value.consumeInteger(10, Count) || Count == 0)
    return std::nullopt;
  const int Shift = StringSwitch<int>(Value.ltrim(' '))
                        .Case("", 0)
                        .Cases({"K", "KiB"}, 10)
                        .Cases({"M", "MiB"}, 20)
                        .Cases({"G", "GiB"}, 30)
                        .Default(-1);
  if (Shift < 0 || countl_zero(Count) <= Shift)
    return std::nullopt;
  return utostr(Count) + (Shift == 0 ? "" : "ULL << " + itostr(Shift));
}

Error Settings::set(StringRef Key, StringRef Value) {
  const auto [Prefix, Suffix] = Key.rsplit('.');
  const StringRef Name = Suffix.empty() ? Prefix : Suffix;
  const StringRef Owner = Suffix.empty() || Prefix == "gpu-*" ? "" : Prefix;
  if (!Owner.empty() && !Owner.starts_with("gpu-"))
    return Error::success();
  const auto Invalid = [&](const Twine &Expected) {
    return createStringError("invalid value '" + Value + "' for the option '" +
                             Key + "': expected " + Expected);
  };
  if (!Owner.empty() && !findCheck(Owner))
    return createStringError("unknown check '" + Owner + "' in the option '" +
                             Key + "'");

  if (Name == "Strict") {
    const std::optional<bool> On =
        Value == "0" || Value == "1" ? Value == "1" : yaml::parseBool(Value);
    if (!On)
      return Invalid("true or false");
    Strict[Owner] = *On;
    MayBeStrict |= *On;
  } else if (Name == "TestPaths") {
    if (!Regex(Value).isValid() && !Value.empty())
      return Invalid("a regular expression");
    TestPaths = Value;
  } else if (Name == "Wrappers") {
    for (const std::string &Pair : parseList(Value)) {
      const auto [Wrapper, Wrapped] = StringRef(Pair).split('=');
      Wrappers[Wrapper] = findApi(Wrapped);
      if (!Wrappers[Wrapper])
        return Invalid("'wrapper=function' pairs that name modelled functions");
    }
  } else if (Name == "Models") {
    // A folder's name may hold spaces.
    for (const StringRef Folder : split(Value, ';'))
      if (!Folder.trim().empty())
        ModelFolders.emplace_back(Folder.trim());
  } else if (Name == "TestMacros") {
    append_range(TestMacros, parseList(Value));
  } else if (Name == "SetUpMethods") {
    append_range(SetUpMethods, parseList(Value));
  } else if (Name == "TearDownMethods") {
    append_range(TearDownMethods, parseList(Value));
  } else if (Name == "PoolCap") {
    if (std::optional<std::string> Cap = spellCap(Value))
      FixValue = std::move(*Cap);
    else if (!Value.empty())
      return Invalid("a size above 0, such as 64MiB, or a constant's name");
  } else if (Key.starts_with("gpu-")) {
    return createStringError("unknown option '" + Key + "'");
  }
  return Error::success();
}

ArrayRef<std::pair<StringRef, StringRef>> optionDefaults() {
  static const std::vector<std::pair<StringRef, StringRef>> Defaults = {
      {"Strict", "false"}, {"TestPaths", "test"}, {"Wrappers", ""},
      {"TestMacros", ""},  {"SetUpMethods", ""},  {"TearDownMethods", ""},
      {"PoolCap", ""},     {"Models", ""}};
  return Defaults;
}

bool Settings::isStrict(const Check &C) const {
  return Strict.lookup(Strict.contains(C.Name) ? C.Name : "");
}

} // namespace gpu_tidy
