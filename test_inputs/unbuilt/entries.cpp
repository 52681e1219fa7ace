// Tests that are easy to pass by.
#include <boost/test/unit_test.hpp>
#include <cuda.h>

#include "entries.inc"

BOOST_AUTO_TEST_CASE(boost_case) {
  CUcontext context;
  BOOST_REQUIRE_EQUAL(cuDevicePrimaryCtxRetain(&context, 0), CUDA_SUCCESS);  // expect: gpu-leaked-context
}

#if defined(__CUDACC__) && __has_include(<vendor/feature.h>)
BOOST_AUTO_TEST_CASE(for_another_compiler) {
  CUcontext context;
  cuDevicePrimaryCtxRetain(&context, 0);  // expect: gpu-leaked-context
}
#endif

namespace cub {
BOOST_AUTO_TEST_CASE(in_a_librarys_namespace) {
  CUcontext context;
  cuDevicePrimaryCtxRetain(&context, 0);  // expect: gpu-leaked-context
}
}  // namespace cub
