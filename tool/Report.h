/// \file
/// Findings as plain records, which outlive the process that parsed the file.

#ifndef GPU_TIDY_TOOL_REPORT_H
#define GPU_TIDY_TOOL_REPORT_H

#include "Check.h"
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
  /// By a marker or NOLINT.
  bool IsSuppressed = false;
  /// Its path runs through a file that the user named.
  bool DependsOnNamed = false;
};

/// What a worker returns for one file.
struct FileResult {
  std::vector<Report> Reports;
  std::vector<std::string> MissingIncludes;
};

/// A message about the byte at \p Offset in a file's \p Contents.
Message messageAt(llvm::StringRef Path, llvm::StringRef Contents, size_t Offset,
                  const llvm::Twine &Text);

/// The reverse of messageAt(). Fails if the line is not as \p M remembers it.
std::optional<size_t> offsetOf(const Message &M, llvm::StringRef Contents);

/// Makes the record of a finding, given how to place its messages.
Report
toReport(const Finding &F, bool IsSuppressed,
         llvm::function_ref<Message(ir::Location, llvm::StringRef Text)> Place,
         llvm::function_ref<bool(ir::Location)> DependsOnNamed);

/// The record for a file, or a part of one, that never reached the model.
Report notAnalysed(Message Why);

/// Sorts by place, and keeps one report of each check at each.
void sortAndMerge(std::vector<Report> &Reports);
/// Sorts the edits of one file by place, and keeps each once.
void sortAndMerge(std::vector<Replacement> &Edits);

llvm::json::Value toJSON(const Message &M);
llvm::json::Value toJSON(const Replacement &R);
llvm::json::Value toJSON(const Report &R);
llvm::json::Value toJSON(const FileResult &R);
bool fromJSON(const llvm::json::Value &V, Message &M, llvm::json::Path P);
bool fromJSON(const llvm::json::Value &V, Replacement &R, llvm::json::Path P);
bool fromJSON(const llvm::json::Value &V, Report &R, llvm::json::Path P);
bool fromJSON(const llvm::json::Value &V, FileResult &R, llvm::json::Path P);

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_REPORT_H
