#include "Report.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpu_tidy {

Message messageAt(StringRef Path, StringRef Contents, size_t Offset,
                  const Twine &Text) {
  StringRef Before = Contents.take_front(Offset);
  Before.consume_front("\xef\xbb\xbf");
  const StringRef InLine = Before.substr(Before.find_last_of("\r\n") + 1);
  const StringRef Rest = Contents.substr(Offset).take_until(
      [](char C) { return C == '\r' || C == '\n'; });
  const size_t LineEnds =
      Before.count('\n') + Before.count('\r') - Before.count("\r\n");
  return {Path.str(), static_cast<int64_t>(LineEnds + 1),
          static_cast<int64_t>(InLine.size() + 1), Text.str(),
          (InLine + Rest).str()};
}

Report toReport(const Finding &F, bool IsSuppressed,
                function_ref<Message(ir::Location, StringRef)> Place) {
  Report R;
  R.Check = F.By->Name;
  R.Warning = Place(F.Where, F.Text);
  R.Subject = F.Subject;
  R.IsSuppressed = IsSuppressed;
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

void sortAndMerge(std::vector<Report> &Reports) {
  // The rest of the order makes the choice independent of who finished first.
  const auto Details = [](const Report &R) {
    std::vector<std::tuple<std::string, int64_t, std::string>> Notes;
    for (const Message &N : R.Notes)
      Notes.emplace_back(N.Path, N.Line, N.Text);
    return std::tuple(R.IsSuppressed, R.Warning.Text, Notes);
  };
  llvm::sort(Reports, [&](const Report &A, const Report &B) {
    return placeOf(A) != placeOf(B) ? placeOf(A) < placeOf(B)
                                    : Details(A) < Details(B);
  });
  Reports.erase(llvm::unique(Reports,
                             [](const Report &A, const Report &B) {
                               return placeOf(A) == placeOf(B);
                             }),
                Reports.end());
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

json::Value toJSON(const Report &R) {
  return json::Object{{"check", R.Check},
                      {"warning", R.Warning},
                      {"notes", R.Notes},
                      {"subject", toHex(R.Subject)},
                      {"suppressed", R.IsSuppressed}};
}

bool fromJSON(const json::Value &V, Report &R, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("check", R.Check) && O.map("warning", R.Warning) &&
         O.map("notes", R.Notes) && mapBytes(O, "subject", R.Subject) &&
         O.map("suppressed", R.IsSuppressed);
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
