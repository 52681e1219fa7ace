#include "Report.h"
#include "Files.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpu_tidy {

static StringRef firstLine(StringRef Text) {
  return Text.take_front(Text.find_first_of("\r\n"));
}

Message messageAt(StringRef Path, StringRef Contents, size_t Offset,
                  const Twine &Text) {
  const StringRef Before = withoutMark(Contents.take_front(Offset));
  const StringRef InLine = Before.substr(Before.find_last_of("\r\n") + 1);
  const StringRef Rest = firstLine(Contents.substr(Offset));
  const size_t LineEnds =
      Before.count('\n') + Before.count('\r') - Before.count("\r\n");
  return {Path.str(), static_cast<int64_t>(LineEnds + 1),
          static_cast<int64_t>(InLine.size() + 1), Text.str(),
          (InLine + Rest).str()};
}

std::optional<size_t> offsetOf(const Message &M, StringRef Contents) {
  StringRef Rest = withoutMark(Contents);
  for (int64_t Line = 1; Line != M.Line; ++Line) {
    Rest = Rest.substr(firstLine(Rest).size());
    Rest = Rest.substr(Rest.starts_with("\r\n") ? 2 : 1);
  }
  if (firstLine(Rest) != M.Excerpt)
    return std::nullopt;
  return Contents.size() - Rest.size() + M.Column - 1;
}

Report toReport(const Finding &F, bool IsSuppressed,
                function_ref<Message(ir::Location, StringRef)> Place,
                function_ref<bool(ir::Location)> DependsOnNamed) {
  Report R;
  R.Check = F.By->Name;
  R.Warning = Place(F.Where, F.Text);
  R.Subject = F.Subject;
  R.Function = F.Function;
  for (const Edit &E : F.Fix)
    R.Fix.push_back({Place(E.Where, E.Text), E.Length});
  R.IsSuppressed = IsSuppressed;
  const auto Depends = [&](ir::Location At) {
    return At && DependsOnNamed(At);
  };
  R.DependsOnNamed =
      Depends(F.Where) || any_of(F.Through, [&](const Trace &Run) {
        return any_of(*Run, Depends);
      });
  for (const Note &N : F.Notes)
    R.Notes.push_back(Place(N.Where, N.Text));
  return R;
}

Report notAnalysed(Message Why) {
  Report R;
  R.Check = notAnalysedCheck().Name;
  R.Warning = std::move(Why);
  return R;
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
                      {"suppressed", R.IsSuppressed},
                      {"named", R.DependsOnNamed}};
}

bool fromJSON(const json::Value &V, Report &R, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("check", R.Check) && O.map("warning", R.Warning) &&
         O.map("notes", R.Notes) && mapBytes(O, "subject", R.Subject) &&
         mapBytes(O, "function", R.Function) && O.map("fix", R.Fix) &&
         O.map("suppressed", R.IsSuppressed) &&
         O.map("named", R.DependsOnNamed);
}

json::Value toJSON(const FileResult &R) {
  return json::Object{{"reports", R.Reports}, {"missing", R.MissingIncludes}};
}

bool fromJSON(const json::Value &V, FileResult &R, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("reports", R.Reports) &&
         O.map("missing", R.MissingIncludes);
}

} // namespace gpu_tidy
