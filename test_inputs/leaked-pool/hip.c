// HIP's pools, from C.
#include <hip/hip_runtime_api.h>

int coin(void);

void destroyed_on_one_branch(const hipMemPoolProps *props) {
  hipMemPool_t pool;
  hipMemPoolCreate(&pool, props);  // expect: gpu-leaked-pool
  if (coin()) hipMemPoolDestroy(pool);
}

void destroyed_if_created(const hipMemPoolProps *props) {
  hipMemPool_t pool;
  if (hipMemPoolCreate(&pool, props) != hipSuccess) return;
  hipMemPoolDestroy(pool);
}
