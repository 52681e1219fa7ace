/// \file
/// The text of the user's files: its words, lines and encoding.

#ifndef GPU_TIDY_SUPPORT_TEXT_H
#define GPU_TIDY_SUPPORT_TEXT_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include <vector>

namespace gpu_tidy {

inline bool isWordCharacter(char C) { return llvm::isAlnum(C) || C == '_'; }
/// Whether \p Word is in \p Text, with no such character on either side.
bool holdsWord(llvm::StringRef Text, llvm::StringRef Word,
               bool (*IsPart)(char) = isWordCharacter);

template <typename Visitor>
void forEachWord(llvm::StringRef Text, Visitor Visit) {
  while (!(Text = Text.drop_until(isWordCharacter)).empty()) {
    const llvm::StringRef Word = Text.take_while(isWordCharacter);
    Visit(Word);
    Text = Text.drop_front(Word.size());
  }
}
/// What follows the last "::" of a name.
inline llvm::StringRef unqualified(llvm::StringRef Name) {
  return Name.substr(Name.rfind(':') + 1);
}

/// The words of a name in camelCase or snake_case, in lower case.
llvm::SmallVector<std::string, 4> wordsOfName(llvm::StringRef Name);

/// \p Text less any byte-order mark.
llvm::StringRef withoutMark(llvm::StringRef Text);
/// Why \p Text cannot be read as UTF-8 or its like, or an empty string.
llvm::StringRef encodingProblem(llvm::StringRef Text);

/// \p Text with \xNN for each control character and each byte that is not
/// UTF-8.
std::string printable(llvm::StringRef Text);
/// The same for a path that starts a line.
std::string printablePath(llvm::StringRef Path);
/// As printable(), but it keeps tabs.
std::string printableCode(llvm::StringRef Line);

/// A file as it was read. Its lines count from 1, and end as Clang's do.
class SourceText {
public:
  SourceText(std::string Path, llvm::StringRef Text, bool IsProjects = true,
             bool IsLinked = false)
      : Path(std::move(Path)), Text(Text), IsProjects(IsProjects),
        IsLinked(IsLinked) {}

  unsigned lineOf(size_t Offset) const;
  /// Without its line end; empty past the last one.
  llvm::StringRef line(unsigned Number) const;
  size_t startOf(unsigned Line) const {
    return line(Line).data() - Text.data();
  }

  const std::string Path;
  const llvm::StringRef Text;
  /// Nothing is reported in a system header or a model.
  const bool IsProjects;
  /// It is another source file, which is read for its helpers.
  const bool IsLinked;

private:
  llvm::ArrayRef<unsigned> lineStarts() const;

  mutable std::vector<unsigned> LineStarts;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_SUPPORT_TEXT_H
