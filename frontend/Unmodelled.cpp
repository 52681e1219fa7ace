#include "frontend/Unmodelled.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpu_tidy {
namespace {

struct KnownLibrary {
  StringRef Name;
  /// How its headers' names start, and its Python packages.
  StringRef Headers, Packages;
};

} // namespace

static constexpr KnownLibrary Libraries[] = {
    {"SYCL", "", "dpctl dpnp"},
    {"OpenCL", "CL/ OpenCL/", "pyopencl"},
    {"Vulkan", "vulkan/", ""},
    {"NCCL", "", "nccl"},
    {"NVSHMEM", "nvshmem", "nvshmem"},
    {"cuBLASLt", "cublasLt hipblaslt", ""},
    {"MIOpen", "miopen/", ""},
    {"rocFFT", "rocfft", ""},
    {"rocSOLVER", "hipsolver rocsolver", ""},
    {"rocSPARSE", "rocsparse", ""},
    {"PyTorch", "torch/ ATen/ c10/", "torch"},
    {"CuPy", "", "cupy cupyx"},
    {"JAX", "", "jax"},
    {"Numba", "", "numba"},
    {"PyCUDA", "", "pycuda"},
    {"TensorFlow", "", "tensorflow"},
    {"Triton", "", "triton"},
    {"Warp", "", "warp"},
};

StringRef unmodelledLibraryOfHeader(StringRef Included) {
  for (const KnownLibrary &Each : Libraries)
    for (const StringRef Start : split(Each.Headers, ' '))
      if (!Start.empty() && Included.starts_with(Start))
        return Each.Name;
  return "";
}

StringRef unmodelledLibraryOfModule(StringRef Imported) {
  const StringRef Package = Imported.split('.').first;
  for (const KnownLibrary &Each : Libraries)
    if (!Package.empty() && is_contained(split(Each.Packages, ' '), Package))
      return Each.Name;
  return "";
}

} // namespace gpu_tidy
