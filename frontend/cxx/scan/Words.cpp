#include "frontend/cxx/scan/Words.h"
#include "frontend/cxx/scan/Outline.h"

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

static ArrayRef<std::pair<const Model *, Outline>> modelOutlines() {
  static const auto All = [] {
    std::vector<std::pair<const Model *, Outline>> Read;
    for (const Model &Each : allModels(SourceLanguage::Cxx))
      Read.emplace_back(
          &Each, outline(Each.Path, MemoryBuffer::getMemBuffer(Each.Text)));
    return Read;
  }();
  return All;
}

const Outline &outlineOf(const Model &Library) {
  return modelOutlines()[&Library - allModels(SourceLanguage::Cxx).data()]
      .second;
}

const Vocabulary &vocabulary() {
  static const Vocabulary Instance = [] {
    std::vector<Vocabulary::Definition> Modelled;
    for (const Outline &File : make_second_range(modelOutlines()))
      for (const Chunk &C : File.Declarations)
        Modelled.push_back({C.Defines, C.Mentions});
    return Vocabulary(findRow, Modelled);
  }();
  return Instance;
}

const Model *modelDefining(StringRef Word) {
  if (vocabulary().lookup(Word).Concerns == 0)
    return nullptr;
  for (const auto &[Of, File] : modelOutlines())
    for (const Chunk &C : File.Declarations)
      if (is_contained(C.Defines, Word))
        return Of;
  return nullptr;
}

} // namespace gpu_tidy::cxx
