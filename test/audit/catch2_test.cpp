#include "support.hpp"

#include <gputest/audit.hpp>

#include <catch2/catch_test_macros.hpp>

namespace {

struct with_context {
  with_context()
  {
    ok(cuInit(0));
    ok(CREATE_CONTEXT(&context, 0));
  }
  ~with_context() { cuCtxDestroy(context); }

  CUcontext context{};
  CUmemoryPool pool{};
};

}  // namespace

// NOLINTBEGIN(bugprone-chained-comparison): Catch2's macros take expressions apart that way.
TEST_CASE_METHOD(with_context, "leaks_in_one_section")
{
  // expect: a memory pool is not destroyed: cuMemPoolCreate at {next} [gpu-leaked-pool]
  REQUIRE(cuMemPoolCreate(&pool, pool_props()) == CUDA_SUCCESS);
  SECTION("forgets") { CHECK(pool != nullptr); }
  SECTION("destroys") { CHECK(cuMemPoolDestroy(pool) == CUDA_SUCCESS); }
}

TEST_CASE_METHOD(with_context, "releases_after_its_sections")
{
  REQUIRE(cuMemPoolCreate(&pool, pool_props()) == CUDA_SUCCESS);
  SECTION("one") { CHECK(pool != nullptr); }
  SECTION("two") { CHECK(context != nullptr); }
  CHECK(cuMemPoolDestroy(pool) == CUDA_SUCCESS);
}

TEST_CASE_METHOD(with_context, "waives")
{
  gputest::waive("gpu-leaked-pool");
  CHECK(cuMemPoolCreate(&pool, pool_props()) == CUDA_SUCCESS);
}
// NOLINTEND(bugprone-chained-comparison)
