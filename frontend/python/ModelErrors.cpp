#include "frontend/python/ModelErrors.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace gpu_tidy::python {

std::optional<size_t> arityOfIntrinsic(StringRef Name) {
  return StringSwitch<std::optional<size_t>>(Name)
      .Cases({"ACTS_ON_CURRENT_CONTEXT", "driver", "runtime"}, 0)
      .Cases({"forget", "share", "skip", "unknown", "unseen"}, 0)
      .Cases({"device_array", "managed_array", "pinned_array"}, 0)
      .Cases({"collected", "fetch", "get_setting", "in_child", "read"}, 1)
      .Cases({"is_instance", "is_known", "is_number", "is_text"}, 1)
      .Cases({"named", "on_unknown"}, 1)
      .Cases({"is_a", "is_same", "is_unset", "resize", "setting"}, 2)
      .Cases({"reads", "uses", "writes"}, 2)
      .Case("set_setting", 3)
      .Default(std::nullopt);
}

std::optional<std::pair<uint32_t, std::string>> firstErrorIn(Syntax Model) {
  std::optional<std::pair<uint32_t, std::string>> First;
  const auto Refuse = [&](Syntax At, const Twine &Why) {
    if (!First)
      First.emplace(At.begin(), Why.str());
  };
  // The intrinsics, by the names that they are imported under.
  StringMap<StringRef> Imported;
  const auto IntrinsicIn = [&](Syntax S) {
    return S["value"].text("id") == "_model" ? S.text("attr")
                                             : Imported.lookup(S.text("id"));
  };
  const auto CheckName = [&](Syntax At, StringRef Name) {
    if (!Name.empty() && !arityOfIntrinsic(Name))
      Refuse(At, "'_model' has no '" + Name + "'");
  };
  Model.walk([&](Syntax S) {
    if (S.is("ImportFrom") && S.text("module") == "_model") {
      for (const Syntax Alias : S.list("names")) {
        const StringRef Name = Alias.text("name"), As = Alias.text("asname");
        CheckName(S, Name);
        Imported[As.empty() ? Name : As] = Name;
      }
    }
    CheckName(S, IntrinsicIn(S));
    const StringRef Called = IntrinsicIn(S["func"]);
    if (const size_t Needed = arityOfIntrinsic(Called).value_or(0);
        S.list("args").size() < Needed)
      Refuse(S, "'" + Called + "' needs " + Twine(Needed) +
                    " positional argument" + (Needed == 1 ? "" : "s"));
    return true;
  });
  return First;
}

} // namespace gpu_tidy::python
