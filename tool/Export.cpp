#include "tool/Export.h"
#include "frontend/cxx/flags/Database.h"
#include "support/Cache.h"
#include "support/Files.h"
#include "tool/Run.h"
#include "tool/Writer.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace gpu_tidy {

using cxx::Database;

Error exportDatabase(const ReadRequest &Request, StringRef Output) {
  const std::optional<std::string> Path = Database::discover(
      Request.DatabasePath, rootAround(workingDirectory(), workingDirectory()));
  if (!Path)
    return createStringError(
        "no compile_commands.json was found; name its folder with -p");
  Expected<Database> Commands = Database::load(*Path);
  if (!Commands)
    return Commands.takeError();
  if (sys::fs::equivalent(Output, Commands->path()))
    return createStringError(
        "'" + Output +
        "' is the database that is being translated, so it is not overwritten");
  // Clang's CUDA headers include this one, which minimal toolkits lack.
  std::vector<std::string> Extra;
  const std::string Folder = Cache(Request.UsesCache).folder().str();
  if (!Folder.empty() && !errorToBool(writeToOutput(
                             Folder + "/curand_mtgp32_kernel.h",
                             [](raw_ostream &) { return Error::success(); })))
    Extra.push_back("-idirafter" + Folder);
  Expected<std::string> Text = Commands->translated(Extra);
  if (!Text)
    return Text.takeError();
  if (Output != "-")
    return writeFiles(
        NewContents{Output.str(),
                    std::move(*Text),
                    {"a compile database", Database::isDatabase}});
  outs() << *Text;
  return Error::success();
}

} // namespace gpu_tidy
