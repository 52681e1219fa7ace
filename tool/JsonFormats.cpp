#include "tool/JsonFormats.h"
#include "checks/Check.h"
#include "support/Files.h"
#include "tool/Baseline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace gpu_tidy {

/// JSON's strings hold only UTF-8.
static std::string text(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

static void print(Object Document, raw_ostream &OS) {
  OS << formatv("{0:2}\n", json::Value(std::move(Document)));
}

static Object jsonPlace(const Message &M, StringRef TextKey) {
  return Object{{"path", text(displayPath(M.Path))},
                {"line", M.Line},
                {"column", M.Column},
                {TextKey, text(M.Text)}};
}

static json::Value jsonFinding(const Report &R) {
  Array Notes;
  Array Fix;
  for (const Message &Note : R.Notes)
    Notes.push_back(jsonPlace(Note, "message"));
  for (const Replacement &Edit : R.Fix) {
    Object Place = jsonPlace(Edit.With, "replacement");
    Place["length"] = Edit.Length;
    Fix.push_back(std::move(Place));
  }
  Object Finding = jsonPlace(R.Warning, "message");
  Finding["check"] = R.Check;
  Finding["function"] = text(R.Function);
  Finding["variable"] = text(R.Subject);
  Finding["notes"] = std::move(Notes);
  Finding["fix"] = std::move(Fix);
  return Finding;
}

static json::Value jsonCoverage(const Coverage &Seen) {
  Array Libraries;
  for (const auto &[Name, Files] : Seen.libraries())
    Libraries.push_back(Object{{"name", Name}, {"files", Files}});
  Array Spots;
  for (const Coverage::BlindSpot *Spot : Seen.blindSpots()) {
    Array Places;
    for (const Coverage::Place &Call : Spot->Calls)
      Places.push_back(
          Object{{"path", text(displayPath(Call.Path))}, {"line", Call.Line}});
    Spots.push_back(
        Object{{Spot->IsFunction ? "function" : "cause", text(Spot->Name)},
               {"assumed", Spot->assumed()},
               {"tests", Spot->Tests.size()},
               {"places", std::move(Places)},
               {"remedy", Spot->remedy()}});
  }
  return Object{{"followed", Seen.followed()},
                {"forgiven", Seen.forgiven()},
                {"unmodelled", std::move(Libraries)},
                {"unseen", std::move(Spots)}};
}

void printJson(const Verdict &Done, raw_ostream &OS) {
  print(Object{{"version", 1},
               {"findings", Array(map_range(Done.Findings, jsonFinding))},
               {"errors", Array(map_range(Done.Errors, text))},
               {"notices", Array(map_range(Done.Notices, text))},
               {"coverage", jsonCoverage(Done.Seen)},
               {"summary", Object{{"files", Done.Files},
                                  {"parsed", Done.Parsed},
                                  {"left_out", Done.LeftOut},
                                  {"suppressed", Done.Suppressed},
                                  {"baselined", Done.Baselined},
                                  {"fixed", Done.Fixed}}}},
        OS);
}

/// In a SARIF message, brackets make links and braces make placeholders.
static Object message(StringRef Text) {
  std::string Escaped;
  for (const char C : printable(Text)) {
    if (C == '[' || C == ']')
      Escaped += '\\';
    else if (C == '{' || C == '}')
      Escaped += C;
    Escaped += C;
  }
  return Object{{"text", Escaped}};
}

static Object artifact(StringRef AbsolutePath) {
  const StringRef Path = repositoryPath(AbsolutePath);
  std::string Uri;
  for (const char C : Path)
    if (isAlnum(C) || StringRef("/-._~").contains(C))
      Uri += C;
    else
      Uri += "%" + toHex(StringRef(&C, 1));
  if (Path.starts_with("/"))
    return Object{{"uri", "file://" + Uri}};
  return Object{{"uri", Uri}, {"uriBaseId", "%SRCROOT%"}};
}

static Object region(const Message &M, int64_t Length) {
  return Object{{"startLine", M.Line},
                {"startColumn", characterColumn(M)},
                {"endLine", M.Line},
                {"endColumn", characterColumn(M, Length)}};
}

static Object location(const Message &M) {
  const StringRef Word =
      StringRef(M.Excerpt).substr(M.Column - 1).take_while(isWordCharacter);
  return Object{
      {"physicalLocation",
       Object{{"artifactLocation", artifact(M.Path)},
              {"region", region(M, std::max<int64_t>(Word.size(), 1))}}}};
}

static json::Value rule(const Check *C) {
  const StringRef Page = pageOf(*C);
  // A page has a heading, and then a paragraph that sums it up.
  std::string Summary = Page.split("\n\n").second.split("\n\n").first.str();
  replace(Summary, '\n', ' ');
  return Object{{"id", C->Name},
                {"shortDescription", Object{{"text", Summary}}},
                {"fullDescription", Object{{"text", Summary}}},
                {"help", Object{{"text", Page}, {"markdown", Page}}},
                {"defaultConfiguration",
                 Object{{"enabled", C->OnByDefault}, {"level", "warning"}}}};
}

static Object fix(const Report &R) {
  Array Replacements;
  for (const Replacement &Edit : R.Fix)
    Replacements.push_back(
        Object{{"deletedRegion", region(Edit.With, Edit.Length)},
               {"insertedContent", Object{{"text", text(Edit.With.Text)}}}});
  return Object{{"description", message("cap the pool")},
                {"artifactChanges",
                 Array{Object{{"artifactLocation", artifact(R.Warning.Path)},
                              {"replacements", std::move(Replacements)}}}}};
}

/// \p Seen counts the keys so far, to tell apart the findings that share one.
static Object result(const Report &R, StringMap<unsigned> &Seen) {
  Array Related;
  for (const auto [Index, Note] : enumerate(R.Notes)) {
    Object Place = location(Note);
    Place["id"] = Index + 1;
    Place["message"] = message(Note.Text);
    Related.push_back(std::move(Place));
  }
  const std::string Key = keyOf(R);
  const std::string Fingerprint =
      toHex(SHA256::hash(arrayRefFromStringRef(Key)), /*LowerCase=*/true) +
      ":" + utostr(++Seen[Key]);
  Object Result{
      {"ruleId", R.Check},
      {"level", "warning"},
      {"message", message(R.Warning.Text)},
      {"locations", Array{location(R.Warning)}},
      {"relatedLocations", std::move(Related)},
      {"partialFingerprints", Object{{"gpuTidyKey/v1", Fingerprint}}}};
  if (!R.Fix.empty())
    Result["fixes"] = Array{fix(R)};
  return Result;
}

void printSarif(const Verdict &Done, raw_ostream &OS) {
  Array Results;
  Array Notifications;
  StringMap<unsigned> Seen;
  for (const Report &R : Done.Findings)
    Results.push_back(result(R, Seen));
  for (const std::string &Why : Done.Errors)
    Notifications.push_back(
        Object{{"level", "error"}, {"message", message(Why)}});
  for (const std::string &Notice : Done.Notices)
    Notifications.push_back(
        Object{{"level", "note"}, {"message", message(Notice)}});
  Object Driver{{"name", "gpu-tidy"},
                {"semanticVersion", GPU_TIDY_VERSION},
                {"rules", Array(map_range(allChecks(), rule))}};
  Object Invocation{{"executionSuccessful", Done.Errors.empty()},
                    {"toolExecutionNotifications", std::move(Notifications)}};
  print(Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
               {"version", "2.1.0"},
               {"runs",
                Array{Object{{"tool", Object{{"driver", std::move(Driver)}}},
                             {"invocations", Array{std::move(Invocation)}},
                             {"columnKind", "unicodeCodePoints"},
                             {"results", std::move(Results)}}}}},
        OS);
}

} // namespace gpu_tidy
