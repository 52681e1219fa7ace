#include "support/Programs.h"
#include "support/Files.h"
#include "support/Workers.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace gpu_tidy {

void distrustProgramsIn(StringRef Root) {
  const auto Resolved = [](const Twine &Path) {
    SmallString<128> Real;
    return sys::fs::real_path(Path, Real) ? "" : std::string(Real);
  };
  const std::string Before = sys::Process::GetEnv("PATH").value_or("");
  std::vector<std::string> Kept;
  for (const StringRef Folder : split(Before, ':')) {
    if (!sys::path::is_absolute(Folder))
      continue;
    if (!relativeTo(Root, Folder) && !relativeTo(Root, Resolved(Folder)))
      Kept.push_back(Folder.str());
    // A virtual environment stands for the installation that it was made from.
    else if (const std::string Python = Resolved(Folder + "/python3");
             sys::path::filename(Python).starts_with("python3") &&
             !relativeTo(Root, Python))
      Kept.push_back(sys::path::parent_path(Python).str());
  }
  // An empty PATH would mean the working directory.
  setenv("PATH", Kept.empty() ? "/usr/bin" : join(Kept, ":").c_str(), 1);
}

Expected<std::string> outputOf(ArrayRef<std::string> Command,
                               unsigned CpuSeconds, StringRef Input) {
  const ErrorOr<std::string> Found =
      Command.front().empty() ? make_error_code(std::errc::invalid_argument)
                              : sys::findProgramByName(Command.front());
  if (!Found || !sys::fs::can_execute(*Found))
    return createStringError("it was not found");
  SmallString<128> Program(*Found);
  std::ignore = sys::fs::make_absolute(Program);

  const int Complaints = memfd_create("complaints", MFD_CLOEXEC);
  const scope_exit Close([&] { close(Complaints); });
  Expected<std::string> Output = Workers(1, CpuSeconds).run([&](raw_ostream &) {
    dup2(memfd_create("input", MFD_CLOEXEC), STDIN_FILENO);
    raw_fd_ostream In(STDIN_FILENO, /*shouldClose=*/false);
    In << Input;
    In.seek(0);
    dup2(Complaints, STDERR_FILENO);
    std::vector<const char *> Arguments{Program.c_str()};
    for (const std::string &Argument : Command.drop_front())
      Arguments.push_back(Argument.c_str());
    Arguments.push_back(nullptr);
    // A version manager's launcher would take orders from the working
    // directory.
    if (chdir("/") == 0)
      execv(Program.c_str(), const_cast<char **>(Arguments.data()));
    _exit(127);
  });
  if (Output)
    return Output;
  const auto Said = MemoryBuffer::getOpenFile(Complaints, "", -1);
  const StringRef Line = Said ? (*Said)->getBuffer().split('\n').first : "";
  if (Line.empty())
    return Output;
  consumeError(Output.takeError());
  return createStringError(Line);
}

} // namespace gpu_tidy
