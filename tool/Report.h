/// \file
/// Findings as plain records, which outlive the process that parsed the file.

#ifndef GPU_TIDY_TOOL_REPORT_H
#define GPU_TIDY_TOOL_REPORT_H

#include "checks/Finding.h"
#include "llvm/Support/JSON.h"
#include <string>
#include <vector>

namespace gpu_tidy {

struct Message {
  /// Absolute.
  std::string Path;
  /// Both count from 1; the column counts bytes.
  int64_t Line = 1, Column = 1;
  std::string Text;
  /// The source line, without its line end.
  std::string Excerpt;
};

/// Puts a message's text in the place of some bytes of its line.
struct Replacement {
  Message With;
  int64_t Length = 0;

  auto key() const { return std::tie(With.Line, With.Column, With.Text); }
};

struct Report {
  std::string Check;
  Message Warning;
  std::vector<Message> Notes;
  /// The variable that it is about, if it has a name.
  std::string Subject;
  /// The test, function or class around it, if any.
  std::string Function;
  std::vector<Replacement> Fix;
  /// What the user must supply before there can be one.
  std::string FixNeeds;
  /// By a marker or NOLINT.
  bool IsSuppressed = false;
  /// Its path runs through a file that the user named.
  bool DependsOnNamed = false;
};

/// Where \p M points in a file. Fails if the line is not as \p M remembers it.
std::optional<size_t> offsetOf(const Message &M, const SourceText &File);

void addReports(llvm::ArrayRef<Finding> Findings, std::vector<Report> &Into);

/// Sorts by place, and keeps one report of each check at each.
void sortAndMerge(std::vector<Report> &Reports);
/// Sorts the edits of one file by place, and keeps each once.
void sortAndMerge(std::vector<Replacement> &Edits);

llvm::json::Value toJSON(const Message &M);
llvm::json::Value toJSON(const Replacement &R);
llvm::json::Value toJSON(const Report &R);
bool fromJSON(const llvm::json::Value &V, Message &M, llvm::json::Path P);
bool fromJSON(const llvm::json::Value &V, Replacement &R, llvm::json::Path P);
bool fromJSON(const llvm::json::Value &V, Report &R, llvm::json::Path P);

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_REPORT_H
