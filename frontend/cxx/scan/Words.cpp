#include "frontend/cxx/scan/Words.h"
#include "frontend/cxx/scan/Outline.h"
#include "support/Embedded.h"
#include "support/Text.h"
#include <map>

using namespace llvm;

namespace gpu_tidy::cxx {

static const Api *findRow(StringRef Word) {
  // The last two are a macro and a template around a launch with chevrons.
  if (Word == "<<<" || Word.ends_with("LaunchKernelGGL") ||
      Word == "cudaLaunchKernelEx")
    return &launchIntrinsic();
  return Word == manageIntrinsic().Name ? &manageIntrinsic()
                                        : findApiWithin(Word);
}

static const Api *findRowInModel(StringRef Word) {
  const Api *Row = findIntrinsic(Word);
  return Row ? Row : findRow(Word);
}

const Vocabulary &vocabulary() {
  static const Vocabulary Instance(findRow, {});
  return Instance;
}

const ModelWords &ModelWords::of(const Model &Library) {
  static std::map<const Model *, ModelWords> All;
  return All.try_emplace(&Library, Library).first->second;
}

static Outline outlineText(StringRef Text) {
  return outline("", MemoryBuffer::getMemBuffer(Text));
}

/// The last part of each name in the STANDS_FOR of \p Text.
static SmallVector<StringRef> otherNamesIn(StringRef Text) {
  SmallVector<StringRef> Globs = namesStoodFor(Text);
  for (StringRef &Glob : Globs) {
    Glob.consume_back("::*");
    Glob = Glob.substr(Glob.rfind(':') + 1);
  }
  return Globs;
}

ModelWords::ModelWords(const Model &Library)
    : Library(Library),
      Own(std::make_unique<Outline>(outlineText(Library.Text))) {
  static const Outline Helpers =
      outlineText(embeddedFiles().lookup("standins/gpu/model.h"));
  std::vector<Vocabulary::Definition> All;
  for (const Chunk &C : Helpers.Declarations)
    if (C.BodyEnd != 0)
      All.push_back({C.Defines, C.Mentions, true});
  SmallVector<StringRef> Globs;
  for (const Chunk &C : Own->Declarations) {
    const SmallVector<StringRef> Others =
        otherNamesIn(Library.Text.slice(C.Begin, C.End));
    All.push_back({C.Defines, C.Mentions, true});
    // An operator counts as a definition of its operands' types.
    erase_if(All.back().Names, [](StringRef Name) {
      return Name.size() == 1 || Name == "STANDS_FOR";
    });
    All.back().Names.append(Others);
    copy_if(Others, std::back_inserter(Globs), [](StringRef Name) {
      return Name.find_first_of("*?[") != StringRef::npos;
    });
  }
  Defined.emplace(findRowInModel, All);
  for (const StringRef Glob : Globs)
    if (auto Pattern = expectedToOptional(GlobPattern::create(Glob)))
      Patterns.emplace_back(std::move(*Pattern), Defined->lookupDefined(Glob));
}

ModelWords::~ModelWords() = default;

Bearing ModelWords::lookup(StringRef Word) const {
  Bearing Brings = Defined->lookupDefined(Word);
  for (const auto &[Pattern, Of] : Patterns)
    if (Pattern.match(Word))
      Brings |= Of;
  // A library looks at the status of each call that it makes.
  return {Brings.Has & ~SetsLastError, Brings.Concerns};
}

static bool isQualifiedIn(StringRef Text, StringRef Word) {
  const std::string Wanted = ("::" + Word).str();
  for (size_t At = 0; (At = Text.find(Wanted, At)) != StringRef::npos;
       At += Wanted.size())
    if (!Text.take_front(At).ends_with("std") &&
        Text.substr(At + Wanted.size()).take_while(isWordCharacter).empty())
      return true;
  return false;
}

Bearing ModelWords::bearingOf(const Outline &File, const Chunk &C,
                              bool IsOpen) const {
  for (const Chunk::ModelBearing &Known : C.InModels)
    if (Known.Of == this && Known.IsOpen == IsOpen)
      return Known.Is;
  Bearing Whole;
  for (const StringRef Word : C.Mentions)
    if (const Bearing Brings = lookup(Word);
        Brings != Bearing() &&
        (IsOpen || modelOfScope(SourceLanguage::Cxx, Word) == &Library ||
         isQualifiedIn(File.Text->getBuffer().slice(C.Begin, C.End), Word)))
      Whole |= Brings;
  return C.InModels.emplace_back(this, IsOpen, Whole).Is;
}

} // namespace gpu_tidy::cxx
