#include "frontend/cxx/flags/Nvcc.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"
#include <set>

using namespace llvm;

namespace gpu_tidy::cxx {

namespace {

struct NvccOption {
  enum Type : uint8_t {
    /// These two take no value.
    Switch,
    Defines,
    Dropped,
    /// Each item of its list goes after Text.
    Renamed,
    HostFlags,
    OptionsFiles,
    Language,
    DefaultStream,
    Relocatable,
    Architecture,
  };

  StringRef Long, Short;
  Type Does = Dropped;
  StringRef Text = {};
};

class NvccReader {
public:
  explicit NvccReader(StringRef Directory) : Directory(Directory) {}
  Error read(ArrayRef<const char *> Flags, unsigned Depth = 0);
  NvccFlags finish();

private:
  Error apply(const NvccOption &Option, StringRef Value, unsigned Depth);
  Error readFile(StringRef Name, unsigned Depth);

  StringRef Directory;
  BumpPtrAllocator Arena;
  StringSaver Strings{Arena};
  std::set<unsigned> Architectures;
  NvccFlags Result;
};

} // namespace

/// The options that matter, that take a value, or that Clang would misread.
static constexpr NvccOption NvccOptions[] = {
    {"--include-path", "-I", NvccOption::Renamed, "-I"},
    {"--system-include", "-isystem", NvccOption::Renamed, "-isystem"},
    {"--define-macro", "-D", NvccOption::Renamed, "-D"},
    {"--undefine-macro", "-U", NvccOption::Renamed, "-U"},
    {"--pre-include", "-include", NvccOption::Renamed, "-include"},
    {"--std", "-std", NvccOption::Renamed, "-std="},
    {"--x", "-x", NvccOption::Language},
    {"--options-file", "-optf", NvccOption::OptionsFiles},
    {"--compiler-options", "-Xcompiler", NvccOption::HostFlags},
    {"--default-stream", "-default-stream", NvccOption::DefaultStream},
    {"--relocatable-device-code", "-rdc", NvccOption::Relocatable},
    {"--gpu-architecture", "-arch", NvccOption::Architecture},
    {"--generate-code", "-gencode", NvccOption::Architecture},
    {"--extended-lambda", "-extended-lambda", NvccOption::Defines,
     "__CUDACC_EXTENDED_LAMBDA__"},
    {"--expt-extended-lambda", "-expt-extended-lambda", NvccOption::Defines,
     "__CUDACC_EXTENDED_LAMBDA__"},
    {"--expt-relaxed-constexpr", "-expt-relaxed-constexpr", NvccOption::Defines,
     "__CUDACC_RELAXED_CONSTEXPR__"},
    {"--device-c", "-dc", NvccOption::Defines, "__CUDACC_RDC__"},
    {"--device-debug", "-G", NvccOption::Defines, "__CUDACC_DEBUG__"},
    {"--extensible-whole-program", "-ewp", NvccOption::Defines,
     "__CUDACC_EWP__"},
    {"--forward-unknown-to-host-compiler", "-forward-unknown-to-host-compiler",
     NvccOption::Switch},
    {"--generate-line-info", "-lineinfo", NvccOption::Switch},
    {"--use_fast_math", "-use_fast_math", NvccOption::Switch},
    {"--output-file", "-o"},
    {"--output-directory", "-odir"},
    {"--dependency-output", "-MF"},
    {"--dependency-target-name", "-MT"},
    {"--library-path", "-L"},
    {"--library", "-l"},
    {"--compiler-bindir", "-ccbin"},
    {"--gpu-code", "-code"},
    {"--Werror", "-Werror"},
    {"--threads", "-t"},
    {"--ptxas-options", "-Xptxas"},
    {"--linker-options", "-Xlinker"},
    {"--nvlink-options", "-Xnvlink"},
    {"--archive-options", "-Xarchive"},
    {"--fatbin-options", "-Xfatbin"},
    {"--cudafe-options", "-Xcudafe"},
    {"--cicc-options", "-Xcicc"},
    {"--maxrregcount", "-maxrregcount"},
    {"--cudart", "-cudart"},
    {"--keep-dir", "-keep-dir"},
    {"--diag-suppress", "-diag-suppress"}};

static const NvccOption *findOption(StringRef Name) {
  const auto *Found = find_if(NvccOptions, [&](const NvccOption &Option) {
    return Option.Long == Name || Option.Short == Name;
  });
  return Found == std::end(NvccOptions) ? nullptr : Found;
}

bool areNvccFlags(ArrayRef<std::string> Flags) {
  static constexpr StringRef AlsoClangs[] = {"-I",
                                             "-D",
                                             "-U",
                                             "-L",
                                             "-l",
                                             "-o",
                                             "-x",
                                             "-t",
                                             "-MF",
                                             "-MT",
                                             "-std",
                                             "--std",
                                             "-Werror",
                                             "-Xlinker",
                                             "--define-macro",
                                             "--undefine-macro"};
  return any_of(enumerate(Flags), [&](const auto &Each) {
    const StringRef Flag = Each.value();
    const StringRef Name = Flag.split('=').first;
    const bool NamesLanguage =
        Flag == "-x=cu" ||
        (Flag == "cu" && Each.index() != 0 && Flags[Each.index() - 1] == "-x");
    // Clang has these too, but with no '='.
    if (Name == "-isystem" || Name == "-include")
      return Name != Flag;
    return NamesLanguage ||
           (findOption(Name) && !is_contained(AlsoClangs, Name));
  });
}

/// Splits a list as nvcc does: at commas that are neither quoted nor escaped.
static SmallVector<std::string> splitList(StringRef List) {
  SmallVector<std::string> Items(1);
  bool Quoted = false;
  for (size_t I = 0; I != List.size(); ++I) {
    Quoted ^= List[I] == '"';
    if (List.substr(I).starts_with("\\,"))
      Items.back() += List[++I];
    else if (List[I] == ',' && !Quoted)
      Items.emplace_back();
    else
      Items.back() += List[I];
  }
  return Items;
}

Error NvccReader::readFile(StringRef Name, unsigned Depth) {
  constexpr unsigned MaxDepth = 16;
  if (Depth == MaxDepth)
    return createStringError("options files include each other");
  SmallString<128> Path(Name);
  sys::path::make_absolute(Directory, Path);
  if (!sys::fs::is_regular_file(Path))
    return createStringError("cannot read the options file '" + Path + "'");
  SmallVector<const char *> Flags{Strings.save("@" + Path).data()};
  if (Error Failed = cl::ExpansionContext(Arena, cl::TokenizeGNUCommandLine)
                         .setCurrentDir(Directory)
                         .expandResponseFiles(Flags))
    return Failed;
  return read(Flags, Depth + 1);
}

Error NvccReader::apply(const NvccOption &Option, StringRef Value,
                        unsigned Depth) {
  switch (Option.Does) {
  case NvccOption::Switch:
  case NvccOption::Dropped:
    break;
  case NvccOption::Defines:
    Result.CudaMacros.push_back(Option.Text.str());
    break;
  case NvccOption::Renamed:
    Result.ForClang.push_back((Option.Text + Value).str());
    break;
  case NvccOption::HostFlags: {
    SmallVector<const char *> Flags;
    cl::TokenizeGNUCommandLine(Value, Strings, Flags);
    append_range(Result.ForClang, Flags);
    break;
  }
  case NvccOption::OptionsFiles:
    return readFile(Value, Depth);
  case NvccOption::Language:
    Result.ForClang.push_back(Value == "cu" ? "-xcuda" : "-x" + Value.str());
    break;
  case NvccOption::DefaultStream:
    if (Value == "per-thread")
      Result.ForClang.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    break;
  case NvccOption::Relocatable:
    if (Value == "true")
      Result.CudaMacros.emplace_back("__CUDACC_RDC__");
    break;
  case NvccOption::Architecture:
    // As "sm_90a", or "arch=compute_90" before a "code=".
    Value.consume_front("arch=");
    if (unsigned Number = 0;
        (Value.consume_front("sm_") || Value.consume_front("compute_")) &&
        !Value.consumeInteger(10, Number))
      Architectures.insert(Number * 10);
    break;
  }
  return Error::success();
}

Error NvccReader::read(ArrayRef<const char *> Flags, unsigned Depth) {
  while (!Flags.empty()) {
    const StringRef Flag = Flags.consume_front();
    auto [Name, Value] = Flag.split('=');
    if (Name.size() > 2 && is_contained({"-I", "-D", "-U"}, Name.take_front(2)))
      std::tie(Name, Value) = std::pair(Flag.take_front(2), Flag.drop_front(2));
    const NvccOption *Option = findOption(Name);
    if (!Option) {
      // CMake has nvcc forward what it does not know to the host's compiler.
      Result.ForClang.push_back(Flag.str());
      continue;
    }
    // Alone, -Werror is the host compiler's.
    const bool TakesNext = Name == Flag && !Flags.empty() &&
                           Option->Does > NvccOption::Defines &&
                           (Name != "-Werror" || Flags.front()[0] != '-');
    if (TakesNext)
      Value = Flags.consume_front();
    for (const std::string &Item : splitList(Value))
      if (Error Failed = apply(*Option, Item, Depth))
        return Failed;
  }
  return Error::success();
}

NvccFlags NvccReader::finish() {
  if (!Architectures.empty())
    Result.ForClang.push_back(formatv("-D__CUDA_ARCH_LIST__={0:$[,]}",
                                      iterator_range(Architectures)));
  // Libraries that see nvcc's macros go on to use its built-in traits.
  if (is_contained(Result.CudaMacros, "__CUDACC_EXTENDED_LAMBDA__"))
    for (const char *Trait :
         {"device_lambda_closure_type", "host_device_lambda_closure_type",
          "device_lambda_with_preserved_return_type"})
      Result.CudaMacros.push_back(
          formatv("__nv_is_extended_{0}(...)=false", Trait));
  return std::move(Result);
}

Expected<NvccFlags> readNvccFlags(ArrayRef<const char *> Flags,
                                  StringRef Directory) {
  NvccReader Reader(Directory);
  if (Error Failed = Reader.read(Flags))
    return Failed;
  return Reader.finish();
}

std::vector<std::string> nvccMacros(StringRef Toolkit) {
  static StringMap<unsigned> Versions;
  const auto [Known, IsNew] = Versions.try_emplace(Toolkit, 13000);
  if (IsNew && !Toolkit.empty())
    if (const auto Header =
            MemoryBuffer::getFile(Toolkit + "/include/cuda_runtime_api.h"))
      std::ignore = (*Header)
                        ->getBuffer()
                        .split("#define CUDART_VERSION")
                        .second.ltrim()
                        .consumeInteger(10, Known->second);
  const std::string Major = utostr(Known->second / 1000);
  const std::string Minor = utostr(Known->second % 1000 / 10);
  return {"__NVCC__",
          "__CUDACC_VER_MAJOR__=" + Major,
          "__CUDACC_VER_MINOR__=" + Minor,
          "__CUDACC_VER_BUILD__=0",
          "__CUDA_API_VER_MAJOR__=" + Major,
          "__CUDA_API_VER_MINOR__=" + Minor,
          "__NVCC_DIAG_PRAGMA_SUPPORT__=1"};
}

} // namespace gpu_tidy::cxx
