#include "analysis/gpu/Suggestion.h"
#include "support/Text.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace gpu_tidy {

Suggestion Suggestion::of(StringRef Name) {
  if (Name.empty())
    return {.Waits = true, .EnablesAccess = true, .Owns = true};
  SmallVector<std::string, 4> Words =
      wordsOfName(Name.substr(Name.rfind('.') + 1));
  const std::string Last = Words.empty() ? "" : Words.back();
  // "tear_down" and "TearDown" are "teardown".
  for (size_t I = 1, Count = Words.size(); I < Count; ++I)
    Words.push_back(Words[I - 1] + Words[I]);
  const auto Has = [&](StringRef Listed) {
    return any_of(Words,
                  [&](StringRef Word) { return holdsWord(Listed, Word); });
  };

  const bool Asks =
      Has("are available can capable check count get has have is "
          "needs query require requires skip support supported supports") &&
      !Has("enable disable");
  const bool OfPeers = !Asks && Has("peer peers p2p");
  Suggestion S;
  // What is finalised is mostly a result, unless the name says no more.
  const bool Finalises =
      holdsWord("finalise finalize", Last) ||
      (Has("finalise finalize") &&
       Has("all backend context cuda device devices driver env environment gpu "
           "hip library runtime test tests"));
  S.Resets =
      Finalises || Has("cleanup deinit deinitialize reset shutdown teardown");
  S.Waits = S.Resets || Has("await barrier complete completed completion done "
                            "drain fence finalise finalize finish finished "
                            "idle join poll sync syncall synchronise "
                            "synchronize synchronization wait waitall");
  S.Undoes = Has("deregister restore revert undo unpin unregister") ||
             (Has("abort end finish stop") && Has("capture"));
  S.GivesUsualStream = Last == "stream" && Has("default");
  S.EnablesAccess = OfPeers || (!Asks && Has("access grant setup"));
  S.DisablesAccess = OfPeers || (!Asks && Has("access revoke"));
  // "make_device" makes one, where "make_device_array" does not.
  const bool EndsInPlace =
      holdsWord("context ctx current dev device gpu", Last);
  S.SelectsDevice =
      Has("context ctx dev device gpu") &&
      (Has("activate change choose guard pop push restore scoped select set "
           "setter switch use") ||
       (EndsInPlace &&
        Has("bind create find init initialise initialize make setup with")));
  S.Owns =
      S.Resets ||
      (!Has("ref span view") &&
       Has("add adopt append assign attach close dealloc deallocate defer "
           "delete destroy "
           "dispose emplace free guard hold insert keep make manage own "
           "owned owner push "
           "put recycle register release return set store take track wrap"));
  return S;
}

} // namespace gpu_tidy
