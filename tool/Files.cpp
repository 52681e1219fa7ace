#include "Files.h"
#include "Run.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;
namespace fs = llvm::sys::fs;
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

static Error cannot(StringRef Verb, StringRef Path, const Twine &Why) {
  return createStringError("cannot " + Verb + " '" + displayPath(Path) +
                           "': " + Why);
}

Expected<std::string> readFile(StringRef Path) {
  const auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return cannot("read", Path, Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

static std::error_code writeDraft(const NewContents &File, StringRef Draft) {
  // Renaming would get round a file's own protection.
  const ErrorOr<fs::perms> Mode = fs::getPermissions(File.Path);
  if (Mode && (!(*Mode & fs::all_write) || !fs::can_write(File.Path)))
    return make_error_code(std::errc::permission_denied);
  std::error_code Failure;
  raw_fd_ostream OS(Draft, Failure, fs::CD_CreateNew);
  if (Failure)
    return Failure;
  OS << File.Text;
  OS.close();
  Failure = OS.error();
  OS.clear_error();
  return Failure || !Mode ? Failure : fs::setPermissions(Draft, *Mode);
}

// LLVM's writeToOutput() resets the mode, and garbles a folder with '%' in it.
Error writeFiles(ArrayRef<NewContents> Files) {
  const auto DraftOf = [](const NewContents &File) {
    return File.Path + ".gpu-tidy-" +
           std::to_string(sys::Process::getProcessId());
  };
  const scope_exit RemoveDrafts([&] {
    for (const NewContents &File : Files)
      std::ignore = fs::remove(DraftOf(File));
  });
  for (const NewContents &File : Files)
    if (const std::error_code Failure = writeDraft(File, DraftOf(File)))
      return cannot("write", File.Path, Failure.message());
  for (const NewContents &File : Files)
    if (const std::error_code Failure = fs::rename(DraftOf(File), File.Path))
      return cannot("write", File.Path, Failure.message());
  return Error::success();
}

} // namespace gpu_tidy
