#include "tool/Writer.h"
#include "support/Files.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <csignal>
#include <deque>
#include <filesystem>

using namespace llvm;

namespace gpu_tidy {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

static Error cannotWrite(StringRef Path, const Twine &Why) {
  return createStringError("cannot write '" + displayPath(Path) + "': " + Why);
}

/// The file that \p Path stands for, which need not exist yet.
static Expected<std::string> targetOf(StringRef Path) {
  constexpr unsigned MostLinks = 40;
  std::error_code Failure;
  const auto Resolve = [&](const std::filesystem::path &Name) {
    return std::filesystem::canonical(Name.parent_path(), Failure) /
           Name.filename();
  };
  const std::filesystem::path Named =
      Resolve(std::filesystem::path(workingDirectory().str()) / Path.str());
  std::filesystem::path Target = Named;
  for (unsigned Links = 0; !Failure && fs::is_symlink_file(Target.native());
       ++Links) {
    if (Links == MostLinks)
      return cannotWrite(Path, "its links form a loop");
    Target = Resolve(Target.parent_path() /
                     std::filesystem::read_symlink(Target, Failure));
  }
  if (Failure)
    return cannotWrite(Path, Failure.message());
  // A stranger's tree can hold a link to anywhere.
  const StringRef Repository = workTreeOf(path::parent_path(Named.native()));
  if (!Repository.empty() && !relativeTo(Repository, Target.native()))
    return cannotWrite(Path, "it is a link to '" + Target.native() +
                                 "', outside the repository; name that path "
                                 "to allow it");
  return Target.native();
}

Error checkReplaceable(StringRef Path, const FileKind &Kind) {
  if (Error Refused = targetOf(Path).takeError())
    return Refused;
  if (!fs::exists(Path))
    return Error::success();
  if (fs::is_regular_file(Path)) {
    Expected<std::string> Text = readFile(Path);
    if (!Text)
      return Text.takeError();
    if (Text->empty() || Kind.Matches(*Text))
      return Error::success();
  }
  return createStringError("'" + displayPath(Path) + "' is not " + Kind.Name +
                           ", so it is not overwritten");
}

static std::error_code writeAll(int File, StringRef Text) {
  raw_fd_ostream OS(File, /*shouldClose=*/true);
  OS << Text;
  OS.close();
  const std::error_code Failure = OS.error();
  OS.clear_error();
  return Failure;
}

namespace {

/// New contents, written beside the file that they are for.
class Draft {
public:
  Draft(std::string For, StringRef Text)
      : Target(std::move(For)), Text(Text),
        Path(Target + ".gpu-tidy-" +
             std::to_string(sys::Process::getProcessId())) {}
  ~Draft() { std::ignore = fs::remove(Path); }
  Draft(const Draft &) = delete;
  Draft &operator=(const Draft &) = delete;

  std::error_code write();
  std::error_code commit() const;

private:
  std::string Target;
  StringRef Text;
  std::string Path;
  /// A new file could not have the old one's owner, or its other names.
  bool IsCopiedBack = false;
};

} // namespace

std::error_code Draft::write() {
  fs::file_status Old;
  const bool Exists = !fs::status(Target, Old);
  // Renaming would get round a file's own protection.
  if (Exists &&
      (!(Old.permissions() & fs::all_write) || !fs::can_write(Target)))
    return make_error_code(std::errc::permission_denied);
  int File = -1;
  if (const std::error_code Failure =
          fs::openFileForWrite(Path, File, fs::CD_CreateNew))
    return Failure;
  if (!Exists)
    return writeAll(File, Text);
  IsCopiedBack = Old.getLinkCount() > 1 ||
                 fs::changeFileOwnership(File, Old.getUser(), Old.getGroup());
  const std::error_code Failure = writeAll(File, Text);
  return Failure ? Failure : fs::setPermissions(Path, Old.permissions());
}

std::error_code Draft::commit() const {
  if (!IsCopiedBack)
    return fs::rename(Path, Target);
  // That makes the room, so a full disk cannot cut the file short.
  std::ignore = fs::remove(Path);
  int File = -1;
  const std::error_code Failure = fs::openFileForWrite(Target, File);
  return Failure ? Failure : writeAll(File, Text);
}

// LLVM's writeToOutput() resets the mode, and garbles a folder with '%' in it.
Error writeFiles(ArrayRef<NewContents> Files) {
  sigset_t All, Before;
  sigfillset(&All);
  sigprocmask(SIG_BLOCK, &All, &Before);
  const scope_exit Unblock([&] { sigprocmask(SIG_SETMASK, &Before, nullptr); });

  std::deque<Draft> Drafts;
  for (const NewContents &File : Files) {
    if (Error Refused = checkReplaceable(File.Path, File.Kind))
      return Refused;
    Expected<std::string> Target = targetOf(File.Path);
    if (!Target)
      return Target.takeError();
    if (const std::error_code Failure =
            Drafts.emplace_back(std::move(*Target), File.Text).write())
      return cannotWrite(File.Path, Failure.message());
  }
  for (const auto &[File, Written] : zip(Files, Drafts))
    if (const std::error_code Failure = Written.commit())
      return cannotWrite(File.Path, Failure.message());
  return Error::success();
}

} // namespace gpu_tidy
