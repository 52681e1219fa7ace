#include <gputest/kernels.hpp>

namespace gputest::detail {
namespace {

constexpr char const* kernels_ptx = R"(
.version 7.0
.target sm_52
.address_size 64

.visible .entry gputest_increment(.param .u64 address, .param .u64 size)
{
  .reg .pred %done;
  .reg .u16 %value;
  .reg .u32 %block, %blocks, %thread, %threads;
  .reg .u64 %base, %size, %index, %stride, %byte;

  ld.param.u64 %base, [address];
  ld.param.u64 %size, [size];
  mov.u32 %block, %ctaid.x;
  mov.u32 %blocks, %nctaid.x;
  mov.u32 %thread, %tid.x;
  mov.u32 %threads, %ntid.x;
  cvt.u64.u32 %index, %thread;
  mad.wide.u32 %index, %block, %threads, %index;
  mul.wide.u32 %stride, %blocks, %threads;
next:
  setp.ge.u64 %done, %index, %size;
  @%done ret;
  add.u64 %byte, %base, %index;
  ld.u8 %value, [%byte];
  add.u16 %value, %value, 1;
  st.u8 [%byte], %value;
  add.u64 %index, %index, %stride;
  bra next;
}

.visible .entry gputest_delay(.param .u64 nanoseconds)
{
  .reg .pred %early;
  .reg .u64 %end, %now;

  ld.param.u64 %end, [nanoseconds];
  mov.u64 %now, %globaltimer;
  add.u64 %end, %end, %now;
spin:
  mov.u64 %now, %globaltimer;
  setp.lt.u64 %early, %now, %end;
  @%early bra spin;
  ret;
}
)";

/// A library, unlike a module, belongs to no context, so one serves the whole process.
CUlibrary load_library()
{
  CUlibrary library{};
  GPUTEST_CHECK(cuLibraryLoadData(&library, kernels_ptx, nullptr, nullptr, 0, nullptr, nullptr, 0));
  return library;
}

CUfunction find_kernel(char const* name)
{
  static auto* const library = load_library();
  CUkernel kernel{};
  GPUTEST_CHECK(cuLibraryGetKernel(&kernel, library, name));
  return reinterpret_cast<CUfunction>(kernel);  // cuLaunchKernel takes either.
}

}  // namespace

CUfunction increment_kernel() { return find_kernel("gputest_increment"); }

CUfunction delay_kernel() { return find_kernel("gputest_delay"); }

}  // namespace gputest::detail
