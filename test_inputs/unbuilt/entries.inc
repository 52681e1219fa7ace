BOOST_AUTO_TEST_CASE(in_an_included_file) {
  CUcontext context;
  cuDevicePrimaryCtxRetain(&context, 0);  // expect: gpu-leaked-context
}
