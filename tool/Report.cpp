#include "tool/Report.h"
#include "checks/Check.h"
#include "clang-tidy/NoLintDirectiveHandler.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Tooling/Core/Diagnostic.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace llvm;

namespace gpu_tidy {

static Message messageAt(ir::Location Where, StringRef Text) {
  const unsigned Line = Where.In->lineOf(Where.Offset);
  const size_t Start = Where.In->startOf(Line);
  return {
      Where.In->Path, Line,
      static_cast<int64_t>(std::max<size_t>(Where.Offset, Start) - Start + 1),
      Text.str(), Where.In->line(Line).str()};
}

std::optional<size_t> offsetOf(const Message &M, const SourceText &File) {
  if (File.line(M.Line) != M.Excerpt)
    return std::nullopt;
  return File.startOf(M.Line) + M.Column - 1;
}

namespace {

/// clang-tidy looks for NOLINT in plain text, so its rules suit any language.
class NoLintComments {
public:
  explicit NoLintComments(const SourceText &In) {
    if (In.Text.contains("NOLINT"))
      File.emplace(In.Path, In.Text);
  }

  bool silence(const Finding &F) {
    if (!File)
      return false;
    const clang::SourceManager &Sources = File->get();
    const clang::DiagnosticStorage NoArguments{};
    const clang::Diagnostic At(
        &Sources.getDiagnostics(),
        Sources.getComposedLoc(Sources.getMainFileID(), F.Where.Offset), 0,
        NoArguments, "");
    SmallVector<clang::tooling::Diagnostic, 0> Unmatched;
    return Handler.shouldSuppress(
        clang::DiagnosticsEngine::Warning, At, F.By->Name, Unmatched,
        /*AllowIO=*/true, /*EnableNoLintBlocks=*/true);
  }

private:
  std::optional<clang::SourceManagerForFile> File;
  clang::tidy::NoLintDirectiveHandler Handler;
};

} // namespace

void addReports(ArrayRef<Finding> Findings, std::vector<Report> &Into) {
  std::map<const SourceText *, NoLintComments> NoLint;
  for (const Finding &F : Findings) {
    Report &R = Into.emplace_back();
    R.Check = F.By->Name;
    R.Warning = messageAt(F.Where, F.Text);
    for (const Note &N : F.Notes)
      R.Notes.push_back(messageAt(N.Where, N.Text));
    R.Subject = F.About.key();
    R.Function = F.Function;
    for (const Edit &E : F.Fix)
      R.Fix.push_back({messageAt(E.Where, E.Text), E.Length});
    R.FixNeeds = F.FixNeeds;
    R.IsSuppressed =
        F.IsSuppressed ||
        NoLint.try_emplace(F.Where.In, *F.Where.In).first->second.silence(F);
    R.DependsOnNamed = F.DependsOnNamed;
  }
}

static auto placeOf(const Report &R) {
  return std::tie(R.Warning.Path, R.Warning.Line, R.Warning.Column, R.Check);
}

void sortAndMerge(std::vector<Replacement> &Edits) {
  llvm::sort(Edits,
             [](const auto &A, const auto &B) { return A.key() < B.key(); });
  const auto Same = [](const auto &A, const auto &B) {
    return A.key() == B.key();
  };
  Edits.erase(llvm::unique(Edits, Same), Edits.end());
}

void sortAndMerge(std::vector<Report> &Reports) {
  // The rest of the order makes the choice independent of who finished first.
  const auto Details = [](const Report &R) {
    std::vector<std::tuple<std::string, int64_t, std::string>> Notes;
    Notes.reserve(R.Notes.size());
    for (const Message &N : R.Notes)
      Notes.emplace_back(N.Path, N.Line, N.Text);
    return std::tuple(R.IsSuppressed, R.Warning.Text, Notes);
  };
  llvm::sort(Reports, [&](const Report &A, const Report &B) {
    return placeOf(A) != placeOf(B) ? placeOf(A) < placeOf(B)
                                    : Details(A) < Details(B);
  });
  std::vector<Report> Merged;
  for (Report &R : Reports) {
    if (Merged.empty() || placeOf(Merged.back()) != placeOf(R))
      Merged.push_back(std::move(R));
    else
      append_range(Merged.back().Fix, R.Fix);
  }
  for (Report &R : Merged)
    sortAndMerge(R.Fix);
  Reports = std::move(Merged);
}

// Paths and source lines are bytes, which JSON's strings cannot always hold.
static bool mapBytes(json::ObjectMapper &O, StringLiteral Key,
                     std::string &Bytes) {
  std::string Hex;
  return O.map(Key, Hex) && tryGetFromHex(Hex, Bytes);
}

json::Value toJSON(const Message &M) {
  return json::Object{{"path", toHex(M.Path)},
                      {"line", M.Line},
                      {"column", M.Column},
                      {"text", toHex(M.Text)},
                      {"excerpt", toHex(M.Excerpt)}};
}

bool fromJSON(const json::Value &V, Message &M, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && mapBytes(O, "path", M.Path) && O.map("line", M.Line) &&
         O.map("column", M.Column) && mapBytes(O, "text", M.Text) &&
         mapBytes(O, "excerpt", M.Excerpt);
}

json::Value toJSON(const Replacement &R) {
  return json::Object{{"with", R.With}, {"length", R.Length}};
}

bool fromJSON(const json::Value &V, Replacement &R, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("with", R.With) && O.map("length", R.Length);
}

json::Value toJSON(const Report &R) {
  return json::Object{{"check", R.Check},
                      {"warning", R.Warning},
                      {"notes", R.Notes},
                      {"subject", toHex(R.Subject)},
                      {"function", toHex(R.Function)},
                      {"fix", R.Fix},
                      {"needs", R.FixNeeds},
                      {"suppressed", R.IsSuppressed},
                      {"named", R.DependsOnNamed}};
}

bool fromJSON(const json::Value &V, Report &R, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("check", R.Check) && O.map("warning", R.Warning) &&
         O.map("notes", R.Notes) && mapBytes(O, "subject", R.Subject) &&
         mapBytes(O, "function", R.Function) && O.map("fix", R.Fix) &&
         O.map("needs", R.FixNeeds) && O.map("suppressed", R.IsSuppressed) &&
         O.map("named", R.DependsOnNamed);
}

} // namespace gpu_tidy
