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

#define OWN_TYPED_TEST_P(Suite, Name)                                          \
  namespace GTEST_SUITE_NAMESPACE_(Suite) {                                    \
  template <class T> struct Name : Suite<T> {                                  \
    void TestBody() override;                                                  \
  };                                                                           \
  static bool Name##Added =                                                    \
      GTEST_TYPED_TEST_SUITE_P_STATE_(Suite).AddTestName(__FILE__, __LINE__, #Suite, #Name); \
  }                                                                            \
  template <class T> void GTEST_SUITE_NAMESPACE_(Suite)::Name<T>::TestBody()

template <class T> struct OwnMacro : testing::Test {};
TYPED_TEST_SUITE_P(OwnMacro);
OWN_TYPED_TEST_P(OwnMacro, IsBuiltFromGoogleTestsParts) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0); // expect: gpu-leaked-context
}
