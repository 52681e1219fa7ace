#include "access.hpp"

#include <string_view>

using namespace gputest::sim;

// Device code cannot run here. The library's own kernels have twins, found by name.
namespace {

void increment(stream& queue, void** arguments)
{
  span const target =
      resolve(*static_cast<CUdeviceptr*>(arguments[0]), *static_cast<std::uint64_t*>(arguments[1]));
  require_kernel_access(target, queue);
  stamp const operation = enqueue(queue);
  note_read(target, queue, operation);
  note_write(target, queue, operation);
  auto* const bytes = reinterpret_cast<std::uint8_t*>(target.data);
  for (std::size_t index = 0; index < target.size; ++index) { ++bytes[index]; }
}

/// Takes no time: all work counts as pending until something waits for it.
void delay(stream& queue, void** /*arguments*/) { enqueue(queue); }

using twin = void (*)(stream&, void**);

}  // namespace

CUresult cuLibraryLoadData(CUlibrary* result, void const* /*code*/, CUjit_option* /*jit_options*/,
                           void** /*jit_values*/, unsigned /*jit_count*/,
                           CUlibraryOption* /*options*/, void** /*values*/, unsigned /*count*/)
{
  return entry_point([&] { deref(result) = fresh_handle<CUlibrary>(); });
}

CUresult cuLibraryGetKernel(CUkernel* result, CUlibrary /*library*/, char const* name)
{
  return entry_point([&] {
    static std::map<std::string_view, twin> const twins{{"gputest_increment", increment},
                                                        {"gputest_delay", delay}};
    require(name != nullptr);
    deref(result) = reinterpret_cast<CUkernel>(look_up(twins, name, CUDA_ERROR_NOT_FOUND));
  });
}

CUresult cuLaunchKernel(CUfunction kernel, unsigned /*grid_x*/, unsigned /*grid_y*/,
                        unsigned /*grid_z*/, unsigned /*block_x*/, unsigned /*block_y*/,
                        unsigned /*block_z*/, unsigned /*shared_bytes*/, CUstream handle,
                        void** arguments, void** /*extra*/)
{
  return entry_point([&] {
    auto const run = reinterpret_cast<twin>(kernel);
    require(run == increment || run == delay, CUDA_ERROR_INVALID_HANDLE);
    require(arguments != nullptr);
    run(find_stream(handle), arguments);
  });
}
