#include "frontend/FrontEnd.h"
#include "frontend/python/ModelErrors.h"
#include "frontend/python/lower/Lowering.h"
#include "frontend/python/scan/PythonParser.h"
#include "frontend/python/scan/Relevance.h"
#include "support/Files.h"

using namespace llvm;

namespace gpu_tidy::python {

namespace {

/// Reads the Python of one repository.
class Reader {
public:
  Reader(const ReadRequest &Request, Repository &Project, Host &Run)
      : Request(Request), Project(Project), Run(Run) {}
  void read(ArrayRef<StringRef> Given);

private:
  struct Job {
    const UnitOptions &Options;
    /// The file to lower, then those that it needs.
    SetVector<Script *> Files;
    /// Whether its words show that a check can fire.
    bool Matters = false;
  };

  PythonSources &scripts() {
    return ByModels
        .try_emplace(allModels(SourceLanguage::Python).data(), Project)
        .first->second;
  }
  void plan(StringRef File);
  void refuse(const Script &Main, const Script &In,
              std::optional<size_t> Offset, const Twine &Because,
              StringRef Cure = "");
  bool areModelsSound(const PythonParser &Parser);
  void start(const Job &Planned, const PythonParser &Parser);

  const ReadRequest &Request;
  Repository &Project;
  Host &Run;
  /// By the choice of models, which decides what an import means.
  std::map<const Model *, PythonSources> ByModels;
  std::vector<Job> Jobs;
  SetVector<Script *> UsersModels;
  DenseSet<const Script *> Used;
};

class PythonFrontEnd final : public FrontEnd {
public:
  explicit PythonFrontEnd(const ReadRequest &Request) : Request(Request) {}

  bool takes(StringRef Path, bool IsNamed) const override {
    return isPythonFile(Path) || (IsNamed && isCythonFile(Path));
  }
  void read(Repository &Project, ArrayRef<StringRef> Given,
            Host &Run) override {
    Reader(Request, Project, Run).read(Given);
  }

private:
  const ReadRequest &Request;
};

} // namespace

/// With no \p Offset, it points to the first mention of a modelled API.
void Reader::refuse(const Script &Main, const Script &In,
                    std::optional<size_t> Offset, const Twine &Because,
                    StringRef Cure) {
  const SourceText Text(In.Path, In.Text);
  const uint32_t At = Offset.value_or(In.mentions().First.value_or(0));
  Run.refuse(Main.Path, {&Text, At}, Because, Cure);
}

void Reader::plan(StringRef File) {
  const UnitOptions *Options = Run.optionsFor(File);
  if (!Options)
    return;
  Script &Main = scripts().read(File);
  Job Planned{*Options, scripts().neededBy(Main, *Options)};
  const auto IsNamed = [&](const Script *S) {
    return Project.Named.contains(S->Path);
  };
  if (!Run.isGiven(File) && none_of(Planned.Files, IsNamed))
    return;
  const PieceList Pieces =
      piecesThatMatter(Planned.Files.getArrayRef(), *Options);
  const bool IsAudited = needsAllCode(Planned.Files.getArrayRef(), *Options);
  Planned.Matters = isCythonFile(File)
                        ? Main.mentions().First.has_value()
                        : !Main.Problem.empty() || IsAudited || !Pieces.empty();
  if (!Run.isGiven(File) && !Planned.Matters)
    return;
  for (Script *S : Planned.Files)
    if (S->Described && !S->IsBuiltIn)
      UsersModels.insert(S);
  Run.noteUnmodelled(File, Main.Unmodelled.getArrayRef());
  if (!Run.claim(File, Planned.Matters ||
                           (!Request.TakesShortcuts && isPythonFile(File))))
    return;
  if (!Main.Problem.empty())
    return refuse(Main, Main, {}, Main.Problem);
  if (isCythonFile(File))
    return refuse(Main, Main, {}, "it is Cython",
                  "check it by hand, and leave it out with --exclude");
  for (const auto &[In, Position] : Pieces)
    In->Wanted.insert(Position);
  for (Script *S : Planned.Files)
    S->IsWantedWhole |= IsAudited || !Request.TakesShortcuts;
  Jobs.push_back(std::move(Planned));
}

/// Reports the first error in each of the user's models that a file imports.
bool Reader::areModelsSound(const PythonParser &Parser) {
  bool AreSound = true;
  for (const Script *S : UsersModels) {
    const ParsedFile Read(*S);
    auto Why = Parser.syntaxErrorIn(*S);
    const SourceText Unparsed(S->Path, S->Text);
    const SourceText &Text = Why ? Unparsed : Read.Text;
    if (!Why)
      Why = firstErrorIn(Read.tree());
    if (Why)
      Run.fail(createStringError(displayPath(S->Path) + ":" +
                                 Twine(Text.lineOf(Why->first)) +
                                 ": error in this model: " + Why->second));
    AreSound &= !Why;
  }
  return AreSound;
}

void Reader::start(const Job &Planned, const PythonParser &Parser) {
  const Script &Main = *Planned.Files.front();
  for (const Script *S : Planned.Files)
    if (const auto Why = Parser.syntaxErrorIn(*S);
        Why && Planned.Matters && (S == &Main || S->mentions().First))
      refuse(Main, *S, Why->first, Why->second,
             "if it is meant for a newer Python, name that in GPU_TIDY_PYTHON");
  if (Parser.syntaxErrorIn(Main))
    return;
  // This puts the file's own models in force again.
  Run.optionsFor(Main.Path);
  // Workers inherit these, where each would have to read them anew.
  for (const Script *S : Planned.Files)
    if (!Used.insert(S).second && (S->Described || !S->Wanted.empty()))
      S->dump();
  Run.launch(Main.Path, [&](UnitSink Take) {
    std::vector<const SourceFile *> Models;
    copy_if(Planned.Files, std::back_inserter(Models),
            [](const Script *S) { return S->Described; });
    Program Sources(Main, std::move(Models));
    Sources.Matters = Planned.Matters;
    Sources.DependsOnNamed = [&](ir::Location Where) {
      return Project.Named.contains(Where.In->Path);
    };
    Lowering{Sources, Planned.Options}.Roots.run();
    Take(Sources);
  });
}

void Reader::read(ArrayRef<StringRef> Given) {
  SmallVector<StringRef> Helpers;
  for (const StringRef File : Given) {
    plan(File);
    if (Project.Named.contains(File) && isPythonFile(File))
      Helpers.push_back(File);
  }
  for (const StringRef User : scripts().possibleUsers(Helpers))
    if (!Run.isGiven(User))
      plan(User);
  if (Jobs.empty() && UsersModels.empty())
    return;

  SetVector<Script *> All = UsersModels;
  for (const Job &Planned : Jobs)
    All.insert_range(Planned.Files);
  PythonParser Parser;
  const std::string Failure =
      toString(Parser.parse(All.getArrayRef(), Request.SecondsPerFile));
  if (Failure.empty() && !areModelsSound(Parser))
    return;
  for (const Job &Planned : Jobs)
    if (Failure.empty())
      start(Planned, Parser);
    else if (Planned.Matters)
      refuse(*Planned.Files.front(), *Planned.Files.front(), {}, Failure,
             "put Python 3.9 or later on the PATH as 'python3', or name it in "
             "GPU_TIDY_PYTHON");
}

std::unique_ptr<FrontEnd> makeFrontEnd(const ReadRequest &Request) {
  return std::make_unique<PythonFrontEnd>(Request);
}

} // namespace gpu_tidy::python
