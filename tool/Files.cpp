#include "Files.h"
#include "Run.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace path = llvm::sys::path;

namespace gpu_tidy {

StringRef repositoryPath(StringRef Path) {
  // Ours comes first, so that a submodule's files keep their folder.
  static const StringRef Ours = workTreeOf(workingDirectory());
  const StringRef Root =
      !Ours.empty() && relativeTo(Ours, Path) ? Ours : workTreeOf(Path);
  return Root.empty() ? displayPath(Path) : *relativeTo(Root, Path);
}

Expected<std::function<bool(StringRef)>>
pathMatcher(ArrayRef<std::string> Globs) {
  std::vector<GlobPattern> Patterns;
  for (const StringRef Glob : Globs) {
    constexpr size_t MostAlternatives = 1024;
    if (Error Invalid =
            GlobPattern::create(path::remove_leading_dotslash(Glob).rtrim('/'),
                                MostAlternatives)
                .moveInto(Patterns.emplace_back()))
      return createStringError("invalid glob '" + Glob +
                               "': " + toString(std::move(Invalid)));
  }
  return [Patterns](StringRef Path) {
    const auto Matches = [&](StringRef Name) {
      return any_of(Patterns,
                    [&](const GlobPattern &P) { return P.match(Name); });
    };
    for (StringRef Part : {repositoryPath(Path), displayPath(Path)})
      for (; !Part.empty(); Part = path::parent_path(Part))
        if (Matches(Part) || Matches(path::filename(Part)))
          return true;
    return false;
  };
}

Expected<std::string> readFile(StringRef Path) {
  const auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createStringError("cannot read '" + displayPath(Path) +
                             "': " + Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

StringRef withoutMark(StringRef Text) {
  Text.consume_front("\xef\xbb\xbf");
  return Text;
}

StringRef encodingProblem(StringRef Text) {
  if (Text.starts_with("\xff\xfe") || Text.starts_with("\xfe\xff"))
    return "it is saved as UTF-16; save it as UTF-8";
  if (Text.contains('\0'))
    return "it holds null bytes, so it is binary or UTF-16; save it as UTF-8";
  return "";
}

} // namespace gpu_tidy
