// C has compound literals, and zeroes with {0}, memset or calloc.
#include <cuda.h>
#include <stdlib.h>
#include <string.h>

static void spend(const CUmemPoolProps *props) {
  CUmemoryPool pool;
  if (cuMemPoolCreate(&pool, props) == CUDA_SUCCESS) cuMemPoolDestroy(pool);
}

void zero_initialiser(void) {
  struct CUmemPoolProps_st props = {0};  // expect: gpu-uncapped-pool
  spend(&props);
}

void designated_out_of_order(void) {
  CUmemPoolProps props = {.maxSize = 1 << 20, .location.id = 0};
  spend(&props);
}

void compound_literals(void) {
  spend(&(CUmemPoolProps){.maxSize = 1 << 20});
  spend(&(CUmemPoolProps){.location = {.id = 1}});  // expect: gpu-uncapped-pool
}

void zeroed_heap(void) {
  CUmemPoolProps *bare = calloc(1, sizeof *bare);  // expect: gpu-uncapped-pool
  CUmemPoolProps *capped = calloc(1, sizeof *capped);
  capped->maxSize = 1 << 20;
  spend(bare);
  spend(capped);
  free(bare);
  free(capped);
}

static void init(CUmemPoolProps *props, size_t cap) {
  memset(props, 0, sizeof *props);
  props->maxSize = cap;
}

void out_parameter(void) {
  CUmemPoolProps props;
  init(&props, 1 << 20);
  spend(&props);
}

void goto_skips_the_cap(int quick) {
  CUmemPoolProps props = {0};  // expect: gpu-uncapped-pool
  if (quick) goto create;
  props.maxSize = 1 << 20;
create:
  spend(&props);
}
