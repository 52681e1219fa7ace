#include "frontend/cxx/parse/Includes.h"
#include "frontend/cxx/StandIns.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

std::map<std::string, std::string> mapIncludes(const Plan &P,
                                               HeaderSearchOptions &Search) {
  const auto Searched = [&](StringRef Name, frontend::IncludeDirGroup Group) {
    // The depth leaves room for includes that start with "../".
    std::string Folder = (VirtualRoot + "/" + Name + "/1/2/3/4/5/6/").str();
    Search.AddPath(Folder, Group, /*IsFramework=*/false,
                   /*IgnoreSysRoot=*/true);
    return Folder;
  };
  const std::string Quoted = Searched("quoted", P.Flags ? frontend::Angled
                                                        : frontend::Quoted),
                    Angled = Searched("angled", frontend::Angled),
                    // With a compile command, the real headers come first.
      Replaced =
          Searched("replaced", P.Flags ? frontend::After : frontend::Angled);

  std::map<std::string, std::string> Forwarders;
  const auto Mount = [&](StringRef Folder, StringRef Spelled,
                         const std::string &Target) {
    SmallString<128> Path{Folder, Spelled};
    sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    Forwarders.try_emplace(std::string(Path),
                           Target.empty() ? ""
                                          : "#include \"" + Target + "\"\n");
  };
  for (const std::shared_ptr<const Outline> &File : P.Files) {
    for (const Inclusion &Each : P.inclusionsOf(*File)) {
      const bool IsUnread = P.Unread.contains(Each.Header.get());
      if (Each.Substitute)
        Mount(Replaced, Each.Directive->Name, Each.Substitute->path());
      if (Each.Substitute && !Each.Replaced.empty())
        Mount("", Each.Replaced, Each.Substitute->path());
      if (!Each.Unlisted.empty())
        Mount(Each.Directive->IsAngled ? Angled : Quoted, Each.Directive->Name,
              IsUnread ? "" : Each.Unlisted);
      if (IsUnread)
        Mount("", Each.Header->Path, "");
    }
  }
  for (const Model *Library : make_first_range(P.Libraries)) {
    if (Library->IsUsers)
      Forwarders[StandIn{standInOf(*Library)}.path()] = standInText(*Library);
    for (const Family F : {Family::Driver, Family::Runtime, Family::Hip})
      Mount(Replaced, headerOf(F), StandIn{headerOf(F).str()}.path());
  }
  return Forwarders;
}

void dropPrecompiledIncludes(const Outline &File, const Plan &P,
                             const Toolchain &T, std::string &Text) {
  for (const Inclusion &Each : P.inclusionsOf(File)) {
    const StringRef Name = Each.Directive->Name;
    if (P.Flags || Each.Header || Name == "cassert" ||
        !StringRef(T.Prelude).contains(("#include <" + Name + ">").str()))
      continue;
    const size_t At = Name.data() - File.Text->getBufferStart(),
                 Hash = Text.rfind('#', At);
    if (Hash != std::string::npos &&
        !StringRef(Text).slice(Hash, At).contains('\n'))
      std::fill(&Text[Hash], &Text[At + Name.size() + 1], ' ');
  }
}

} // namespace gpu_tidy::cxx
