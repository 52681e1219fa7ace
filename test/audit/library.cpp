#include "support.hpp"

namespace {

CUmemoryPool cache;

}  // namespace

CUmemoryPool cached_pool()
{
  if (cache == nullptr) { ok(cuMemPoolCreate(&cache, pool_props())); }
  return cache;
}

CUmemoryPool new_pool()
{
  CUmemoryPool pool{};
  ok(cuMemPoolCreate(&pool, pool_props()));
  return pool;
}
