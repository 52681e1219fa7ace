#include "Flags.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace clang::options;
namespace path = llvm::sys::path;

namespace gpu_tidy {

Language languageOf(StringRef Path) {
  return StringSwitch<Language>(path::extension(Path))
      .Case(".c", Language::C)
      .Cases({".cu", ".cuh"}, Language::Cuda)
      .Case(".hip", Language::Hip)
      .Default(Language::Cxx);
}

std::vector<std::string> CompileFlags::languageArguments() const {
  if (In == Language::Cuda && !Toolkit.empty())
    return {"-xcuda",
            "--cuda-host-only",
            "-nogpulib",
            "--cuda-path=" + Toolkit,
            "-Wno-unknown-cuda-version",
            "-isystem" + Toolkit + "/include/cccl"};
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
  Expected<CompileFlags> run(ArrayRef<std::string> Command);

private:
  using Arguments = SmallVector<const char *, 64>;

  std::string absolute(const Twine &Path) const;
  Error expand(Arguments &Given);
  Error fromNvcc(Arguments Given, Arguments &Into, unsigned Depth = 0);
  void keepAllowed(const Arguments &Given);
  void findToolkit(StringRef Compiler);

  StringRef Directory;
  BumpPtrAllocator Arena;
  StringSaver Strings{Arena};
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

/// Whether an option of nvcc's that is otherwise dropped has a value after it.
static bool takesValue(StringRef Option) {
  return is_contained({"-o",
                       "--output-file",
                       "-odir",
                       "-MF",
                       "-MT",
                       "-L",
                       "-l",
                       "-ccbin",
                       "--compiler-bindir",
                       "-arch",
                       "--gpu-architecture",
                       "-code",
                       "--gpu-code",
                       "-gencode",
                       "--generate-code",
                       "-Werror",
                       "--Werror",
                       "-t",
                       "--threads",
                       "-Xptxas",
                       "--ptxas-options",
                       "-Xlinker",
                       "--linker-options",
                       "-Xnvlink",
                       "--nvlink-options",
                       "-Xarchive",
                       "-Xfatbin",
                       "-Xcudafe",
                       "-Xcicc",
                       "-rdc",
                       "--relocatable-device-code",
                       "-maxrregcount",
                       "--maxrregcount",
                       "-cudart",
                       "--cudart",
                       "-keep-dir",
                       "--keep-dir",
                       "-diag-suppress",
                       "--diag-suppress"},
                      Option);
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

Error Translator::fromNvcc(Arguments Given, Arguments &Into, unsigned Depth) {
  constexpr unsigned MaxDepth = 16;
  if (Depth > MaxDepth)
    return createStringError("options files include each other");
  for (size_t I = 0; I != Given.size(); ++I) {
    auto [Option, Value] = StringRef(Given[I]).split('=');
    const bool IsJoined =
        Option.size() > 2 &&
        is_contained({"-I", "-D", "-U"}, Option.take_front(2));
    if (IsJoined) {
      Value = StringRef(Given[I]).drop_front(2);
      Option = Option.take_front(2);
    }
    const StringRef As =
        StringSwitch<StringRef>(Option)
            .Cases({"-I", "--include-path"}, "-I")
            .Cases({"-isystem", "--system-include"}, "-isystem")
            .Cases({"-D", "--define-macro"}, "-D")
            .Cases({"-U", "--undefine-macro"}, "-U")
            .Cases({"-include", "--pre-include"}, "-include")
            .Cases({"-std", "--std"}, "-std=")
            .Cases({"-x", "--x"}, "-x")
            .Cases({"-optf", "--options-file"}, "@")
            .Cases({"-Xcompiler", "--compiler-options"}, "host")
            .Cases({"-default-stream", "--default-stream"}, "stream")
            .Default("");
    const bool HasValue = IsJoined || StringRef(Given[I]).contains('=');
    if (!HasValue && (!As.empty() || takesValue(Option)) &&
        I + 1 != Given.size())
      Value = Given[++I];
    if (As == "stream" && Value == "per-thread")
      Into.push_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    if (As.empty() || As == "stream")
      continue;
    for (const std::string &Item : splitList(Value)) {
      if (As == "host") {
        cl::TokenizeGNUCommandLine(Item, Strings, Into);
      } else if (As != "@") {
        Into.push_back(
            Strings.save(As + (As == "-x" && Item == "cu" ? "cuda" : Item))
                .begin());
      } else if (!sys::fs::exists(absolute(Item))) {
        return createStringError("cannot read the options file '" +
                                 absolute(Item) + "'");
      } else {
        Arguments Inner{Strings.save(As + Item).data()};
        if (Error Failed = expand(Inner))
          return Failed;
        if (Error Failed = fromNvcc(Inner, Into, Depth + 1))
          return Failed;
      }
    }
  }
  return Error::success();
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
      Result.Definitions.push_back(Value.str());
      [[fallthrough]];
    case OPT_U:
    case OPT_std_EQ:
    case OPT_stdlib_EQ:
    case OPT_nostdinc:
    case OPT_nostdincxx:
    case OPT_pthread:
    case OPT_fms_extensions:
    case OPT_fchar8__t:
    case OPT_fno_char8__t:
    case OPT_fgpu_default_stream_EQ:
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

void Translator::findToolkit(StringRef Compiler) {
  const bool IsCuda = Result.In == Language::Cuda;
  const auto Around = [&](StringRef Program) {
    const ErrorOr<std::string> Found = sys::findProgramByName(Program);
    SmallString<128> Real;
    if (!Found || sys::fs::real_path(absolute(*Found), Real))
      return std::string();
    return path::parent_path(path::parent_path(Real)).str();
  };
  const std::string Named = std::exchange(Result.Toolkit, "");
  if (!IsCuda && Result.In != Language::Hip)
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

Expected<CompileFlags> Translator::run(ArrayRef<std::string> Command) {
  Command = Command.drop_while([](StringRef Program) {
    return is_contained({"ccache", "sccache", "distcc", "icecc"},
                        path::filename(Program));
  });
  if (Command.empty())
    return createStringError("the command is empty");
  const StringRef Compiler = path::filename(Command.front());
  Arguments Given;
  for (const std::string &Argument : Command.drop_front())
    Given.push_back(Argument.c_str());
  if (Error Failed = expand(Given))
    return Failed;
  if (Compiler.contains("nvcc"))
    if (Error Failed = fromNvcc(std::exchange(Given, {}), Given))
      return Failed;
  if (Compiler.contains("hipcc") && Result.In != Language::C)
    Result.In = Language::Hip;
  if (Compiler.contains("++") && Result.In == Language::C)
    Result.In = Language::Cxx;
  keepAllowed(Given);
  // nvcc finds its toolkit's headers for host code too.
  const Language In = Result.In;
  if (Compiler.contains("nvcc"))
    Result.In = Language::Cuda;
  findToolkit(Command.front());
  if (std::exchange(Result.In, In) != In && !Result.Toolkit.empty())
    Result.Arguments.push_back("-isystem" + Result.Toolkit + "/include");
  return std::move(Result);
}

Expected<CompileFlags> translate(ArrayRef<std::string> Command,
                                 StringRef Directory, StringRef File) {
  return Translator(Directory, File).run(Command);
}

} // namespace gpu_tidy
