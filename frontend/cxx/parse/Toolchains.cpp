#include "frontend/cxx/parse/Toolchains.h"
#include "frontend/cxx/StandIns.h"
#include "frontend/cxx/parse/Compiler.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

static std::shared_ptr<CompilerInvocation>
makeInvocation(ArrayRef<std::string> Flags) {
  // The driver looks for GCC's headers around its own path, and runs nothing.
  std::vector<const char *> Arguments{
      "/usr/bin/clang",  "-fsyntax-only",       "--no-default-config",
      "-resource-dir",   ResourceFolder.data(), "-w",
      "-ferror-limit=0", "-fno-spell-checking", "-ffile-compilation-dir=."};
  for (const std::string &Flag : Flags)
    Arguments.push_back(Flag.c_str());
  Arguments.push_back("-");
  DiagnosticOptions Quiet;
  CreateInvocationOptions Options;
  Options.VFS = fileSystem();
  Options.Diags = CompilerInstance::createDiagnostics(*Options.VFS, Quiet,
                                                      new IgnoringDiagConsumer);
  Options.RecoverOnError = true;
  std::shared_ptr<CompilerInvocation> Invocation =
      createInvocation(Arguments, std::move(Options));
  // Debian's driver swaps a resource folder that is not on disk for its own.
  if (Invocation)
    for (auto &Folder : Invocation->getHeaderSearchOpts().UserEntries)
      if (Folder.Path.starts_with("/usr/include/clang/"))
        Folder.Path = (ResourceFolder + "/include").str();
  return Invocation;
}

bool Toolchains::isSystemHeader(StringRef Name) {
  if (!Plain)
    Plain = makeInvocation({"-xc++"});
  const auto [Slot, IsNew] = Installed.try_emplace(Name);
  if (IsNew && Plain)
    Slot->second = any_of(
        Plain->getHeaderSearchOpts().UserEntries, [&](const auto &Folder) {
          return fileSystem()->exists(Folder.Path + "/" + Name);
        });
  return Slot->second;
}

/// With a compile command, the heavy headers that the file is sure to include.
static std::string preludeOf(const Plan &P) {
  const auto Configures = [](const Chunk &Macro) {
    const StringRef Name = Macro.Defines.front();
    return Macro.IsObjectMacro &&
           (Name.contains("PER_THREAD") || Name.starts_with("GTEST_") ||
            Name.starts_with("_GLIBCXX") || Name.starts_with("__HIP") ||
            Name.starts_with("__CUDA") || Name.ends_with("_SOURCE"));
  };
  // The file without a path holds the command line's macros.
  if (any_of(P.Files, [&](const auto &File) {
        return !File->Path.empty() && any_of(File->Macros, Configures);
      }))
    return "";
  std::string Prelude;
  for (const StringRef Name :
       {"cuda.h", "cuda_runtime.h", "hip/hip_runtime.h", "gtest/gtest.h"}) {
    const auto IsSure = [&](const Include &I) {
      return I.Name == Name && !I.IsConditional;
    };
    if (any_of(P.main().Includes, IsSure))
      Prelude += ("#if __has_include(<" + Name + ">)\n#include <" + Name +
                  ">\n#endif\n")
                     .str();
  }
  return Prelude;
}

Expected<const Toolchain &> Toolchains::toolchainFor(const Plan &P) {
  const auto InAnyFile = [&](bool Outline::*Property) {
    return any_of(P.Files, [&](const auto &File) { return (*File).*Property; });
  };
  auto T = std::make_unique<Toolchain>();
  const Language In = P.Flags ? P.Flags->In : languageOf(P.main().Path);
  std::vector<std::string> Flags;
  if (P.Flags) {
    Flags = P.Flags->languageArguments();
    append_range(Flags, P.Flags->Arguments);
    T->HasBareCuda = In == Language::Cxx
                         ? InAnyFile(&Outline::HasChevrons)
                         : In != Language::C && P.Flags->Toolkit.empty();
    T->Prelude = T->HasBareCuda ? "" : preludeOf(P);
  } else if (In == Language::C && !InAnyFile(&Outline::HasChevrons)) {
    Flags = {"-xc", "-std=gnu17", "-D_GNU_SOURCE"};
  } else {
    // In C++20 most of the standard library is constexpr, which cannot be
    // skipped.
    Flags = {"-xc++", InAnyFile(&Outline::NeedsCxx20) || P.main().AsksForCxx20
                          ? "-std=gnu++20"
                          : "-std=gnu++17"};
    T->HasBareCuda = true;
    T->Prelude = embeddedFiles().at("standins/prelude.h");
  }

  const std::string Key =
      join(Flags, "\n") + (T->HasBareCuda ? "\ncuda\n" : "\n") + T->Prelude;
  if (const auto Known =
          find_if(Made, [&](const auto &E) { return E.first == Key; });
      Known != Made.end()) {
    std::rotate(Known, Known + 1, Made.end());
    return *Made.back().second;
  }
  const std::shared_ptr<CompilerInvocation> Invocation = makeInvocation(Flags);
  if (!Invocation)
    return createStringError("Clang does not accept the flags '" +
                             join(Flags, " ") + "'");
  Invocation->getLangOpts().CUDA |= T->HasBareCuda ? 1 : 0;
  T->Invocation = Invocation;
  if (Precompiles && (!T->Prelude.empty() ||
                      (Invocation->getLangOpts().CUDA && !T->HasBareCuda)))
    precompile(*T, Key);
  VirtualFiles Own{{PreludePath.str(), T->Prelude}};
  if (T->Precompiled)
    Own.emplace_back(PrecompiledPath, T->Precompiled->Contents);
  T->Files = withFiles(fileSystem(), Own);

  constexpr size_t MostKept = 8;
  if (Made.size() == MostKept)
    Made.erase(Made.begin());
  return *Made.emplace_back(Key, std::move(T)).second;
}

void Toolchains::precompile(Toolchain &T, StringRef Flags) {
  // The driver's answer changes with the environment and the installed GCC.
  const std::string Key =
      Flags.str() + join(T.Invocation->getCC1CommandLine(), "\n");
  T.Precompiled = Kept.find(Key);
  if (T.Precompiled)
    return;
  const std::optional<std::string> Entry = expectedToOptional(
      Pool.run([&](raw_ostream &OS) { precompilePrelude(T, OS); }));
  if (!Entry)
    return;
  T.Precompiled = CacheEntry::open(MemoryBuffer::getMemBufferCopy(*Entry));
  if (T.Precompiled)
    Kept.store(Key, *Entry);
}

} // namespace gpu_tidy::cxx
