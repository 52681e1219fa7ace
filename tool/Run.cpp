#include "tool/Run.h"
#include "checks/Lint.h"
#include "frontend/Model.h"
#include "support/Files.h"
#include "support/Programs.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>
#include <set>

using namespace llvm;

namespace gpu_tidy {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace {

/// What a worker sends back.
struct Harvest {
  std::vector<Report> Reports;
  Coverage Seen;

  friend bool fromJSON(const json::Value &V, Harvest &Into, json::Path P) {
    json::ObjectMapper O(V, P);
    return O && O.map("reports", Into.Reports) && O.map("seen", Into.Seen);
  }
};

/// What the repositories of one run share.
struct SharedState {
  explicit SharedState(const RunRequest &Request)
      : Request(Request), Config(Request.Checks, Request.Options),
        Pool(Request.Jobs, Request.SecondsPerFile) {}

  const RunRequest &Request;
  Configuration Config;
  Outcome Done;
  Workers Pool;
  unsigned Scanned = 0, Claimed = 0;
};

/// The files of one repository, on their way from a front end to the outcome.
class Workspace final : public Host {
public:
  Workspace(std::string Root, SharedState &Run)
      : Files(std::move(Root)), Run(Run), Request(Run.Request), Done(Run.Done) {
  }

  void addFile(StringRef File, bool IsNamed);
  void addFolder(StringRef Folder, function_ref<bool(StringRef)> IsRead);
  void readWith(FrontEnd &Language);
  void noteBlindSpots();

  bool isGiven(StringRef File) const override { return Given.contains(File); }
  const UnitOptions *optionsFor(StringRef File) override;
  bool claim(StringRef File, bool Matters) override;
  void launch(StringRef File, function_ref<void(UnitSink)> Lower) override;
  void refuse(StringRef File, ir::Location Where, const Twine &Because,
              StringRef Cure) override;
  void noteUnmodelled(StringRef File, ArrayRef<StringRef> Libraries) override {
    if (isGiven(File))
      for (const StringRef Name : Libraries)
        Done.Seen.addLibrary(Name);
  }
  void fail(Error Why) override {
    addOnce(Done.Errors, toString(std::move(Why)));
  }
  void notice(const Twine &Text) override { addOnce(Done.Notices, Text.str()); }
  void trace(StringRef File, const Twine &Text) const override;

private:
  static void addOnce(std::vector<std::string> &Lines, std::string Line) {
    if (!is_contained(Lines, Line))
      Lines.push_back(std::move(Line));
  }
  bool isExcluded(StringRef File) const {
    return Request.IsExcluded && Request.IsExcluded(File);
  }
  void noteLeftOut(ArrayRef<StringRef> Folders, StringRef Why);
  void receive(StringRef File, std::vector<Report> Reports);

  Repository Files;
  SharedState &Run;
  const RunRequest &Request;
  Outcome &Done;
  /// The files to lint.
  StringSet<> Given;
  StringMap<Settings> SettingsByFile;
};

} // namespace

void Workspace::addFile(StringRef File, bool IsNamed) {
  if (isExcluded(File)) {
    ++Done.LeftOut;
    return;
  }
  Done.Files += Given.insert(File).second ? 1 : 0;
  if (IsNamed)
    Files.Named.insert(File);
}

void Workspace::noteLeftOut(ArrayRef<StringRef> Folders, StringRef Why) {
  Done.LeftOut += Folders.size();
  SmallVector<StringRef> Names(map_range(Folders, displayPath));
  sort(Names);
  if (!Names.empty())
    notice("left out as " + Why + ", unless named: " + join(Names, ", "));
}

void Workspace::addFolder(StringRef Folder,
                          function_ref<bool(StringRef)> IsRead) {
  const Repository::Listing Listed = Files.list(Folder);
  Done.Folders.emplace_back(Folder);
  Done.LeftOut += Listed.Ignored;
  noteLeftOut(Listed.Vendored, "vendored");
  noteLeftOut(Listed.Submodules, "other repositories");
  append_range(Done.Errors, Listed.Errors);
  SmallString<128> Real;
  for (const StringRef File : make_filter_range(Listed.Files, IsRead))
    addFile(fs::is_symlink_file(File) && !fs::real_path(File, Real) ? Real.str()
                                                                    : File,
            /*IsNamed=*/false);
}

/// Large files go first, so that no worker is left with one at the end.
static void sortBySize(std::vector<StringRef> &Files) {
  StringMap<uint64_t> Sizes;
  for (const StringRef File : Files)
    std::ignore = fs::file_size(File, Sizes[File]);
  llvm::sort(Files, [&](StringRef A, StringRef B) {
    return std::tie(Sizes[B], A) < std::tie(Sizes[A], B);
  });
}

void Workspace::readWith(FrontEnd &Language) {
  std::vector<StringRef> Own;
  for (const StringRef File : Given.keys())
    if (Language.takes(File, /*IsNamed=*/true))
      Own.push_back(File);
  sortBySize(Own);
  Language.read(Files, Own, *this);
}

void Workspace::noteBlindSpots() {
  std::set<StringRef> Wrappers;
  for (const auto &[File, Options] : SettingsByFile) {
    if (!isGiven(File))
      continue;
    Done.ChecksByFile[File] = Options.Enabled;
    Wrappers.insert(Options.Wrappers.keys().begin(),
                    Options.Wrappers.keys().end());
  }
  for (const StringRef Wrapper : Wrappers)
    if (!Files.mentions(unqualified(Wrapper)))
      notice("the Wrappers entry '" + Wrapper + "' matches nothing in " +
             Files.Root);
  if (!Files.GitFailure.empty())
    notice("ignored files were not left out, because git failed: " +
           Files.GitFailure);
}

const UnitOptions *Workspace::optionsFor(StringRef File) {
  Expected<Settings> Read = Run.Config.settingsIn(path::parent_path(File));
  if (!Read) {
    fail(Read.takeError());
    return nullptr;
  }
  if (Error Invalid = useModelsFor(File, Read->ModelFolders)) {
    fail(std::move(Invalid));
    return nullptr;
  }
  if (isUsersModel(File))
    return nullptr;
  Read->setFile(File, Files.Root);
  return &SettingsByFile.try_emplace(File, std::move(*Read)).first->second;
}

void Workspace::trace(StringRef File, const Twine &Text) const {
  // In one piece, since workers print too.
  if (Request.Verbose)
    errs() << printablePath(displayPath(File)) + ": " + printable(Text.str()) +
                  "\n";
}

bool Workspace::claim(StringRef File, bool Matters) {
  if (Request.OnProgress && isGiven(File))
    Request.OnProgress(++Run.Scanned, Done.Files);
  if (!Matters)
    trace(File, "not parsed, as no enabled check can fire");
  return Matters && Run.Claimed++ % Request.ShardCount == Request.Shard - 1;
}

void Workspace::receive(StringRef File, std::vector<Report> Reports) {
  // A file that was parsed for another's sake reports what bears on that one.
  const auto IsAskedFor = [&](const Report &R) {
    return isGiven(File) || (R.DependsOnNamed && !isExcluded(File));
  };
  const auto IsOurs = [&](StringRef Path) {
    return fs::exists(Path) && !Files.isVendored(Path) && !isExcluded(Path);
  };
  for (Report &R : Reports)
    if (isGiven(R.Warning.Path) || (IsAskedFor(R) && IsOurs(R.Warning.Path)))
      Done.Findings.push_back(std::move(R));
}

void Workspace::refuse(StringRef File, ir::Location Where, const Twine &Because,
                       StringRef Cure) {
  Unit Unread;
  Unread.Gaps.push_back(
      {Where,
       ("this file was not analysed, because " + Because).str(),
       {},
       Cure.str()});
  std::vector<Report> Reports;
  addReports(lint(Unread, SettingsByFile.at(File)), Reports);
  receive(File, std::move(Reports));
}

void Workspace::launch(StringRef File, function_ref<void(UnitSink)> Lower) {
  ++Done.Parsed;
  const auto Work = [&](raw_ostream &OS) {
    Harvest Found;
    Lower([&](Unit &Lowered) {
      addReports(lint(Lowered, SettingsByFile.at(File),
                      Request.Debug ? &errs() : nullptr,
                      [&](const EntryRun &Entry) { Found.Seen.add(Entry); }),
                 Found.Reports);
    });
    OS << json::Value(
        json::Object{{"reports", Found.Reports}, {"seen", Found.Seen}});
  };
  Run.Pool.start(Work, [this, File = File.str()](Expected<std::string> Output) {
    Expected<Harvest> Found =
        Output ? json::parse<Harvest>(*Output) : Output.takeError();
    if (!Found)
      return fail(createStringError(
          "'" + displayPath(File) +
          "' was not analysed: " + toString(Found.takeError())));
    receive(File, std::move(Found->Reports));
    Done.Seen.add(Found->Seen);
  });
}

static Expected<std::string> realPathOf(StringRef Path) {
  SmallString<128> Real;
  if (const std::error_code Failure = fs::real_path(Path, Real))
    return createStringError("cannot read '" + Path +
                             "': " + Failure.message());
  return std::string(Real);
}

Expected<Outcome> run(const RunRequest &Request) {
  if (!Request.DatabasePath.empty())
    if (Error Absent = realPathOf(Request.DatabasePath).takeError())
      return Absent;
  if (const StringRef Around = workTreeOf(workingDirectory()); !Around.empty())
    distrustProgramsIn(Around);

  SharedState Run(Request);
  const std::array Languages = {cxx::makeFrontEnd(Request, Run.Pool),
                                python::makeFrontEnd(Request)};
  const auto IsRead = [&](StringRef File, bool IsNamed) {
    return any_of(Languages,
                  [&](const auto &Each) { return Each->takes(File, IsNamed); });
  };
  std::map<std::string, Workspace> Workspaces;
  for (const std::string &Path : Request.Paths) {
    Expected<std::string> Real = realPathOf(Path);
    if (!Real)
      return Real.takeError();
    const std::string Root = rootAround(*Real, workingDirectory());
    const auto [Slot, IsNew] = Workspaces.try_emplace(Root, Root, Run);
    if (IsNew)
      distrustProgramsIn(Root);
    if (fs::is_directory(*Real))
      Slot->second.addFolder(*Real, [&](StringRef File) {
        return IsRead(File, /*IsNamed=*/false);
      });
    else if (IsRead(*Real, /*IsNamed=*/true) && fs::is_regular_file(*Real))
      Slot->second.addFile(*Real, /*IsNamed=*/true);
    else
      return createStringError("'" + Path +
                               "' is not a C, C++, CUDA, HIP or Python file");
  }

  for (Workspace &Each : make_second_range(Workspaces))
    for (const std::unique_ptr<FrontEnd> &Language : Languages)
      Each.readWith(*Language);
  Run.Pool.finish();
  for (Workspace &Each : make_second_range(Workspaces))
    Each.noteBlindSpots();
  sortAndMerge(Run.Done.Findings);
  Run.Done.Suppressed = std::erase_if(
      Run.Done.Findings, [](const Report &R) { return R.IsSuppressed; });
  return std::move(Run.Done);
}

} // namespace gpu_tidy
