#include "frontend/Model.h"
#include "support/Embedded.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LineIterator.h"

using namespace llvm;

namespace gpu_tidy {

static Model readModel(StringRef Path, StringRef Text) {
  Model Read{Path, Text};
  for (line_iterator Line({Text, Path}); !Line.is_at_end(); ++Line) {
    StringRef Directive = Line->ltrim("/# ");
    if (!Directive.consume_front("model: "))
      continue;
    const auto [Key, Values] = Directive.split(' ');
    Read.IsFollowed |= Key == "follow";
    SmallVector<StringRef> Globs;
    SplitString(Values, Globs);
    for (StringRef Glob : Globs) {
      const bool Admits = !Glob.consume_front("!");
      (Key == "headers" ? Read.Headers : Read.Scopes)
          .emplace_back(cantFail(GlobPattern::create(Glob)), Admits);
    }
    assert(is_contained({"follow", "headers", "namespaces", "modules"}, Key));
  }
  return Read;
}

static std::vector<Model> readModels(StringRef Folder) {
  std::vector<Model> All;
  for (const auto &File : embeddedFiles())
    if (File.getKey().starts_with(Folder))
      All.push_back(readModel(File.getKey(), File.getValue()));
  sort(All, [](const Model &A, const Model &B) { return A.Path < B.Path; });
  return All;
}

ArrayRef<Model> allModels(SourceLanguage In) {
  static const std::array All = {readModels("models/cxx/"),
                                 readModels("models/python/")};
  return All[static_cast<size_t>(In)];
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
