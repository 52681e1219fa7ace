#include "frontend/cxx/flags/Flags.h"
#include "frontend/cxx/flags/Nvcc.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace clang::options;
namespace path = llvm::sys::path;

namespace gpu_tidy::cxx {

Language languageOf(StringRef Path) {
  return StringSwitch<Language>(path::extension(Path))
      .Case(".c", Language::C)
      .Cases({".cu", ".cuh"}, Language::Cuda)
      .Case(".hip", Language::Hip)
      .Default(Language::Cxx);
}

std::vector<std::string> CompileFlags::languageArguments() const {
  if (In == Language::Cuda && !Toolkit.empty())
    return {"-xcuda", "--cuda-host-only", "-nogpulib", "--cuda-path=" + Toolkit,
            "-Wno-unknown-cuda-version",
            // A project may bring a newer copy.
            "-idirafter" + Toolkit + "/include/cccl"};
  // HIP before version 6 needs a macro that Clang has since stopped defining.
  if (In == Language::Hip && !Toolkit.empty())
    return {"-xhip",
            "--cuda-host-only",
            "-nogpulib",
            "--rocm-path=" + Toolkit,
            "-D__HIP_PLATFORM_AMD__",
            "-D__AMDGCN_WAVEFRONT_SIZE=64"};
  return {In == Language::C ? "-xc" : "-xc++"};
}

namespace {

class Translator {
public:
  Translator(StringRef Directory, StringRef File) : Directory(Directory) {
    Result.In = languageOf(File);
  }
  Expected<CompileFlags> run(StringRef Compiler, ArrayRef<std::string> Flags);

private:
  using Arguments = SmallVector<const char *, 64>;

  void define(const Twine &Definition);
  std::string absolute(const Twine &Path) const;
  Error expand(Arguments &Given);
  void keepAllowed(const Arguments &Given);
  void findToolkit(StringRef Compiler, Language For);

  StringRef Directory;
  BumpPtrAllocator Arena;
  CompileFlags Result;
};

} // namespace

std::string Translator::absolute(const Twine &Path) const {
  SmallString<128> Full;
  Path.toVector(Full);
  path::make_absolute(Directory, Full);
  path::remove_dots(Full);
  return std::string(Full);
}

Error Translator::expand(Arguments &Given) {
  return cl::ExpansionContext(Arena, cl::TokenizeGNUCommandLine)
      .setCurrentDir(Directory)
      .expandResponseFiles(Given);
}

void Translator::define(const Twine &Definition) {
  Result.Definitions.push_back(Definition.str());
  Result.Arguments.push_back(("-D" + Definition).str());
}

void Translator::keepAllowed(const Arguments &Given) {
  unsigned MissingIndex = 0, MissingCount = 0;
  const opt::InputArgList Parsed = clang::getDriverOptTable().ParseArgs(
      Given, MissingIndex, MissingCount, opt::Visibility(ClangOption));
  bool IncludesNext = false;
  for (const opt::Arg *A : Parsed) {
    const opt::Option Option = A->getOption().getUnaliasedOption();
    const StringRef Value = A->getNumValues() != 0 ? A->getValue() : "";
    switch (Option.getID()) {
    case OPT_I:
    case OPT_iquote:
    case OPT_isystem:
    case OPT_idirafter:
      (Option.matches(OPT_I) || Option.matches(OPT_iquote)
           ? Result.IncludeFolders
           : Result.SystemFolders)
          .push_back(absolute(Value));
      [[fallthrough]];
    case OPT_isysroot:
    case OPT__sysroot_EQ:
    case OPT_gcc_toolchain:
      Result.Arguments.push_back(Option.getPrefixedName().str() +
                                 absolute(Value));
      break;
    case OPT_D:
      define(Value);
      break;
    // The directives themselves have no bearing on a finding.
    case OPT_fopenmp:
    case OPT_fopenmp_EQ:
      define("_OPENMP=201511");
      break;
    case OPT_fgpu_rdc:
      define("__CLANG_RDC__");
      break;
    case OPT_fgpu_default_stream_EQ:
      if (Value == "per-thread") {
        define("CUDA_API_PER_THREAD_DEFAULT_STREAM");
        define("HIP_API_PER_THREAD_DEFAULT_STREAM");
      }
      break;
    case OPT_U:
    case OPT_std_EQ:
    case OPT_stdlib_EQ:
    case OPT_nostdinc:
    case OPT_nostdincxx:
    case OPT_pthread:
    case OPT_fms_extensions:
    case OPT_fchar8__t:
    case OPT_fno_char8__t:
    case OPT_fno_exceptions:
    case OPT_fexceptions:
    case OPT_fno_rtti:
    case OPT_frtti:
      Result.Arguments.push_back((Option.getPrefixedName() + Value).str());
      break;
    // This is how CMake names the header behind a precompiled one.
    case OPT_Xclang:
      if (!std::exchange(IncludesNext, Value == "-include"))
        break;
      [[fallthrough]];
    case OPT_include:
      Result.ForcedIncludes.push_back(
          sys::fs::exists(absolute(Value)) ? absolute(Value) : Value.str());
      break;
    case OPT_x:
      Result.In = StringSwitch<Language>(Value)
                      .Case("c", Language::C)
                      .Case("cuda", Language::Cuda)
                      .Case("hip", Language::Hip)
                      .Default(Language::Cxx);
      break;
    case OPT_cuda_path_EQ:
    case OPT_rocm_path_EQ:
      Result.Toolkit = absolute(Value);
      break;
    default:
      break;
    }
  }
}

void Translator::findToolkit(StringRef Compiler, Language For) {
  const bool IsCuda = For == Language::Cuda;
  const auto Around = [&](StringRef Program) {
    const ErrorOr<std::string> Found = sys::findProgramByName(Program);
    SmallString<128> Real;
    if (!Found || sys::fs::real_path(absolute(*Found), Real))
      return std::string();
    return path::parent_path(path::parent_path(Real)).str();
  };
  const std::string Named = std::exchange(Result.Toolkit, "");
  if (!IsCuda && For != Language::Hip)
    return;
  for (const std::string &Root :
       {Named, Around(Compiler), Around(IsCuda ? "nvcc" : "hipcc"),
        std::string(IsCuda ? "/usr/local/cuda" : "/opt/rocm"),
        std::string("/usr")}) {
    if (!Root.empty() &&
        sys::fs::exists(Root + (IsCuda ? "/include/cuda_runtime.h"
                                       : "/include/hip/hip_runtime.h"))) {
      Result.Toolkit = Root;
      return;
    }
  }
}

Expected<CompileFlags> Translator::run(StringRef Compiler,
                                       ArrayRef<std::string> Flags) {
  const StringRef Name = path::filename(Compiler);
  const bool IsNvcc = Name.contains("nvcc");
  Arguments Given;
  for (const std::string &Flag : Flags)
    Given.push_back(Flag.c_str());
  if (Error Failed = expand(Given))
    return Failed;
  NvccFlags Translated;
  if (IsNvcc) {
    if (Error Failed = readNvccFlags(Given, Directory).moveInto(Translated))
      return Failed;
    Given.clear();
    for (const std::string &Flag : Translated.ForClang)
      Given.push_back(Flag.c_str());
  }
  if (Name.contains("hipcc") && Result.In != Language::C)
    Result.In = Language::Hip;
  if (Name.contains("++") && Result.In == Language::C)
    Result.In = Language::Cxx;
  keepAllowed(Given);
  // nvcc finds its toolkit's headers for host code too.
  findToolkit(Compiler, IsNvcc ? Language::Cuda : Result.In);
  if (!IsNvcc)
    return std::move(Result);

  // The command's own macros come last, so that they win.
  const std::vector<std::string> Own = std::exchange(Result.Arguments, {});
  for (const std::string &Macro : nvccMacros(Result.Toolkit))
    define(Macro);
  if (Result.In == Language::Cuda)
    for (const std::string &Macro : Translated.CudaMacros)
      define(Macro);
  append_range(Result.Arguments, Own);
  if (Result.In != Language::Cuda && !Result.Toolkit.empty())
    for (const char *Folder : {"/include", "/include/cccl"})
      Result.Arguments.push_back("-isystem" + Result.Toolkit + Folder);
  return std::move(Result);
}

/// Where the compiler is, behind any launchers such as ccache, env or cmake -E.
static size_t compilerIn(ArrayRef<std::string> Command) {
  static const Regex Compiler(
      "^([a-z0-9_.-]*-)?(nvcc[a-z_]*|hipcc|(amd)?clang|gcc|g|c|cc|nvc|icp?x|"
      "mpi(cc|cxx|c))(\\+\\+)?(-?[0-9.]+)?$");
  static const Regex CompilersOption(
      "^-(c$|o$|x$|[IDL]|i[sn]|ccbin|-compiler-bindir)");
  for (const auto [I, Word] : enumerate(Command)) {
    if (CompilersOption.match(Word))
      break;
    if (!StringRef(Word).starts_with("-") && !StringRef(Word).contains('=') &&
        Compiler.match(path::filename(Word)))
      return I;
  }
  return 0;
}

Expected<CompileFlags> translate(ArrayRef<std::string> Command,
                                 StringRef Directory, StringRef File) {
  if (Command.empty())
    return createStringError("the command is empty");
  Command = Command.drop_front(compilerIn(Command));
  return Translator(Directory, File).run(Command.front(), Command.drop_front());
}

Expected<CompileFlags> translateFlags(ArrayRef<std::string> Flags,
                                      StringRef Directory, StringRef File) {
  if (!Flags.empty() && !is_contained({'-', '@'}, Flags.front()[0]))
    return translate(Flags, Directory, File);
  return Translator(Directory, File)
      .run(areNvccFlags(Flags) ? "nvcc" : "clang", Flags);
}

} // namespace gpu_tidy::cxx
