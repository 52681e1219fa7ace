#include "support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace path = llvm::sys::path;

namespace gpu_tidy {

/// Faster than LLVM's, and as good where the result is only compared.
static StringRef extensionOf(StringRef Path) {
  return Path.substr(Path.rfind('.'));
}

bool isHeader(StringRef Path) {
  return is_contained({".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl"},
                      extensionOf(Path));
}

StringRef workTreeOf(StringRef AbsolutePath) {
  StringRef Folder = AbsolutePath;
  while (!Folder.empty() && !sys::fs::exists(Folder + "/.git"))
    Folder = sys::path::parent_path(Folder);
  return Folder;
}

std::optional<StringRef> relativeTo(StringRef Base, StringRef Path) {
  if (Path.consume_front(Base.rtrim('/')) &&
      (Path.empty() || Path.consume_front("/")))
    return Path;
  return std::nullopt;
}

std::string rootAround(StringRef Path, StringRef Fallback) {
  if (const StringRef WorkTree = workTreeOf(Path); !WorkTree.empty())
    return WorkTree.str();
  if (Fallback != "/" && relativeTo(Fallback, Path))
    return Fallback.str();
  return (sys::fs::is_directory(Path) ? Path : sys::path::parent_path(Path))
      .str();
}

StringRef workingDirectory() {
  static const std::string Folder = [] {
    SmallString<128> Real;
    std::ignore = sys::fs::real_path(".", Real);
    return std::string(Real);
  }();
  return Folder;
}

StringRef displayPath(StringRef Path) {
  return relativeTo(workingDirectory(), Path).value_or(Path);
}

bool isCxxFile(StringRef Path) {
  return isHeader(Path) || is_contained({".c", ".cc", ".cpp", ".cxx", ".c++",
                                         ".C", ".cu", ".hip"},
                                        extensionOf(Path));
}

bool isPythonFile(StringRef Path) { return Path.ends_with(".py"); }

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

} // namespace gpu_tidy
