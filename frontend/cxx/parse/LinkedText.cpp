#include "frontend/cxx/parse/LinkedText.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpu_tidy::cxx {

/// The local names of \p Source that some file which it does not see has too.
static SetVector<StringRef> clashingNames(const Plan &P, const Outline &Source,
                                          const LinkedSource &Link) {
  DenseSet<StringRef> Local, Linked;
  for (const Chunk &C : Source.Declarations)
    if (Link.Chosen.contains(&C) && C.Export)
      Linked.insert_range(C.Defines);
    else if (C.IsLocal && C.IsRemovable && P.Declared.contains(&C))
      Local.insert_range(C.Defines);
  SetVector<StringRef> Clashing;
  for (const std::shared_ptr<const Outline> &File : P.Files)
    if (!Local.empty() && !Link.Sees->Files.contains(File.get()))
      for (const Chunk &C : File->Declarations)
        for (const StringRef Name : C.Defines)
          if (Local.contains(Name) && !Linked.contains(Name))
            Clashing.insert(Name);
  return Clashing;
}

std::string includeLinkedSources(const Plan &P) {
  std::string Text;
  raw_string_ostream OS(Text);
  const Outline *Previous = &P.main();
  for (const auto &[Number, Each] : enumerate(P.Linked)) {
    const auto &[Source, Link] = Each;
    OS << "\n\n";
    for (const Chunk &Macro : std::exchange(Previous, Source)->Macros)
      OS << "#undef " << Macro.Defines.front() << '\n';
    const SetVector<StringRef> Clashing = clashingNames(P, *Source, Link);
    for (const StringRef Name : Clashing)
      OS << formatv("#define {0} {0}__{1}\n", Name, Number);
    OS << "#include \"" << Source->Path << "\"\n";
    for (const StringRef Name : Clashing)
      OS << "#undef " << Name << '\n';
  }
  return Text;
}

} // namespace gpu_tidy::cxx
