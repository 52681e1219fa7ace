#include <cuda.h>
#include <dlfcn.h>

#include <array>
#include <cstdio>
#include <string>
#include <string_view>

// Finding the simulator's functions by name.
namespace {

struct revision {
  std::string_view name;
  int since;
  char const* suffix;
};

/// The functions whose arguments have changed since CUDA 11, newest first.
constexpr std::array<revision, 7> revisions{{
    {"cuCtxCreate", 12050, "_v4"},
    {"cuCtxCreate", 11040, "_v3"},
    {"cuCtxCreate", 0, "_v2"},
    {"cuCtxGetDevice", 13000, "_v2"},
    {"cuCtxSynchronize", 13000, "_v2"},
    {"cuGetProcAddress", 12000, "_v2"},
    {"cuGetProcAddress", 0, ""},
}};

void* find_function(std::string const& name, int version)
{
  static void* const self = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  if (name.compare(0, 2, "cu") != 0) { return nullptr; }
  for (revision const& each : revisions) {
    if (each.name == name && each.since <= version) {
      return dlsym(self, (name + each.suffix).c_str());
    }
  }
  void* const function = dlsym(self, name.c_str());
  return function != nullptr ? function : dlsym(self, (name + "_v2").c_str());
}

}  // namespace

CUresult cuGetProcAddress(char const* name, void** result, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult* outcome)
{
  if (name == nullptr || result == nullptr || version > CUDA_VERSION) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  // Those variants would give stream 0 another meaning.
  bool const per_thread = (flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) != 0;
  *result = per_thread ? nullptr : find_function(name, version);
  if (outcome != nullptr) {
    *outcome =
        *result != nullptr ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  }
  return CUDA_SUCCESS;
}

// The CUDA runtime starts by asking for the driver's private functions.
CUresult cuGetExportTable(void const** /*table*/, CUuuid const* /*id*/)
{
  std::fputs(
      "gputest: this program uses the CUDA runtime, whose calls will fail: the simulator has only "
      "the driver API. Take its folder off the library path to run on a GPU.\n",
      stderr);
  return CUDA_ERROR_NOT_SUPPORTED;
}
