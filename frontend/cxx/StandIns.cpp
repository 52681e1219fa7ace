#include "frontend/cxx/StandIns.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <array>

using namespace llvm;

namespace gpu_tidy::cxx {

StringRef headerOf(Family F) {
  static constexpr std::array Names = {
      "cuda.h", "cuda_runtime.h", "hip/hip_runtime.h", "ur_api.h", "ze_api.h"};
  return Names[static_cast<size_t>(F)];
}

StringRef statusTypeOf(Family F) {
  static constexpr std::array Names = {"CUresult", "cudaError_t", "hipError_t",
                                       "ur_result_t", "ze_result_t"};
  return Names[static_cast<size_t>(F)];
}

static std::string declare(const Api &Row, bool InCxx, bool Typed) {
  SmallVector<std::string> Parameters;
  for (const ApiParameter &P : Row.Parameters) {
    const bool IsGeneric =
        Typed && (P.Part == Role::Out || P.Part == Role::Kernel);
    Parameters.push_back(
        (IsGeneric ? P.Part == Role::Out ? "T**" : "T*" : P.Type) +
        (InCxx && !P.Default.empty() ? " = " + P.Default : ""));
  }
  return ((Typed ? "template <class T> " : "") + statusTypeOf(Row.From) + " " +
          Row.Name + "(" +
          (Parameters.empty() ? "void" : join(Parameters, ", ")) + ");\n")
      .str();
}

static std::string declareFunctions(Family F, RowFilter IsWanted,
                                    RowFilter IsTyped) {
  std::string InCxx, InC;
  for (const Api &Row : allApis()) {
    if (Row.From != F || !IsWanted(Row))
      continue;
    if (!Row.has(Overload))
      InC += declare(Row, /*InCxx=*/false, /*Typed=*/false);
    if (IsTyped(Row)) {
      InCxx += (statusTypeOf(F) + " " + Row.Name + "(...);\n").str();
      continue;
    }
    InCxx += declare(Row, /*InCxx=*/true, /*Typed=*/false);
    // The runtimes take any pointer's address, and any kernel.
    const auto Takes = [&](Role Part, StringRef Type) {
      return Row.position(Part) &&
             Row.Parameters[*Row.position(Part)].Type == Type;
    };
    if ((F == Family::Runtime || F == Family::Hip) &&
        ((Row.Does == Effect::Allocate && Takes(Role::Out, "void**")) ||
         Takes(Role::Kernel, "const void*")))
      InCxx += declare(Row, /*InCxx=*/true, /*Typed=*/true);
  }
  return "#ifdef __cplusplus\n" + InCxx + "#else\n" + InC + "#endif\n";
}

std::map<std::string, std::string> apiHeaders(RowFilter IsWanted,
                                              RowFilter IsTyped) {
  std::map<std::string, std::string> Headers;
  for (const auto &[F, Prefix] :
       {std::pair(Family::Driver, "cu"), std::pair(Family::Runtime, "cuda"),
        std::pair(Family::Hip, "hip"), std::pair(Family::UnifiedRuntime, "ur"),
        std::pair(Family::LevelZero, "ze")})
    Headers[(StandInFolder + "/gpu/" + Prefix + "_functions.inc").str()] =
        declareFunctions(F, IsWanted, IsTyped);
  return Headers;
}

namespace {

/// Reading a pipe or a terminal would block, and so never time out.
class RegularFiles final : public vfs::ProxyFileSystem {
public:
  RegularFiles() : ProxyFileSystem(vfs::getRealFileSystem()) {}

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    const ErrorOr<vfs::Status> Is = status(Path);
    if (!Is || Is->isOther())
      return make_error_code(std::errc::no_such_file_or_directory);
    return ProxyFileSystem::openFileForRead(Path);
  }
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem> fileSystem() {
  static const IntrusiveRefCntPtr<vfs::FileSystem> Instance = [] {
    auto Memory = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
    for (const auto &File : embeddedFiles())
      Memory->addFile(VirtualRoot + "/" + File.getKey(), 0,
                      MemoryBuffer::getMemBuffer(File.getValue()));
    for (const auto &[Path, Text] :
         apiHeaders([](const Api &) { return true; },
                    [](const Api &) { return false; }))
      Memory->addFile(Path, 0, MemoryBuffer::getMemBufferCopy(Text));
    auto Overlay = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(
        makeIntrusiveRefCnt<RegularFiles>());
    Overlay->pushOverlay(std::move(Memory));
    return Overlay;
  }();
  return Instance;
}

static bool isToolkitHeader(StringRef Name) {
  static constexpr std::array Starts = {"cooperative_groups/",
                                        "crt/",
                                        "cublas",
                                        "cuComplex",
                                        "cuda",
                                        "cudnn",
                                        "cufft",
                                        "cupti",
                                        "curand",
                                        "cusolver",
                                        "cusparse",
                                        "cutensor",
                                        "device_",
                                        "driver_functions",
                                        "hip",
                                        "hsa",
                                        "library_types",
                                        "math_constants",
                                        "math_functions",
                                        "mma.h",
                                        "nccl",
                                        "npp",
                                        "nv",
                                        "rccl",
                                        "roc",
                                        "vector_functions"};
  return any_of(Starts,
                [&](StringRef Start) { return Name.starts_with(Start); });
}

std::string standInOf(const Model &Library) {
  return ((Library.IsUsers ? "users" : "../") + Library.Path).str();
}

std::string standInText(const Model &Users) {
  return ("#pragma once\n#pragma clang system_header\n#include \"" +
          StandInFolder + "/gpu/model.h\"\n#include \"" + Users.Path + "\"\n")
      .str();
}

std::optional<StandIn> standInFor(StringRef Name) {
  const StringRef File = sys::path::filename(Name);
  const StringRef Folder = sys::path::filename(sys::path::parent_path(Name));
  if (Folder == "gtest" || Folder == "gmock" || Name == "gtest.h")
    return StandIn{"gtest/gtest.h"};
  // In another folder it may be a copy, or the project's own wrapper.
  if (File == "gtest.h")
    return StandIn{"gtest/gtest.h", false};
  if (Name.starts_with("catch2/") || File == "catch.hpp" ||
      File == "catch_amalgamated.hpp")
    return StandIn{"catch2/catch.hpp"};
  if (Name.starts_with("boost/test/"))
    return StandIn{"boost/test/unit_test.hpp"};
  if (File == "doctest.h")
    return StandIn{"doctest/doctest.h"};
  if (Name.starts_with("hip/"))
    return StandIn{headerOf(Family::Hip).str(), Name.starts_with("hip/hip")};
  if (Name == "cuda.h" || Name == "cudaTypedefs.h")
    return StandIn{headerOf(Family::Driver).str()};
  if (is_contained({"cuda_runtime.h", "cuda_runtime_api.h", "driver_types.h",
                    "vector_types.h", "builtin_types.h",
                    "device_launch_parameters.h", "cooperative_groups.h"},
                   Name))
    return StandIn{headerOf(Family::Runtime).str()};
  if (Name == "cuda_fp16.h" || Name == "cuda_bf16.h")
    return StandIn{"cuda_fp16.h"};
  if (Name.equals_insensitive("windows.h"))
    return StandIn{"windows.h", false};
  // In these libraries' own trees, the real headers are the project's.
  if (File == "ur_api.h")
    return StandIn{headerOf(Family::UnifiedRuntime).str(), false};
  if (Name.starts_with("level_zero/ze") ||
      Name.starts_with("level_zero/loader/") ||
      Name.starts_with("level_zero/layers/") ||
      is_contained(
          {"ze_api.h", "zes_api.h", "zet_api.h", "ze_ddi.h", "ze_loader.h"},
          File))
    return StandIn{headerOf(Family::LevelZero).str(), false};
  if (const Model *Library = modelOfHeader(Name)) {
    if (!Library->IsFollowed)
      return StandIn{standInOf(*Library), false};
    if (embeddedFiles().contains(("standins/" + Name).str()))
      return StandIn{Name.str(), false};
  }
  // The processor's intrinsics take longer to parse than any test.
  if (isToolkitHeader(Name) || Name.ends_with("intrin.h") ||
      Name == "arm_neon.h")
    return StandIn{"gpu/empty.h", false};
  return std::nullopt;
}

} // namespace gpu_tidy::cxx
