// Tests in C: goto for cleanup, status codes for failure, and a plain main.
#include <assert.h>
#include <cuda.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int coin(void);

#define TRY(call, otherwise)                 \
  do {                                       \
    if ((call) != CUDA_SUCCESS) otherwise;   \
  } while (0)

void cleanup_ladder(void) {
  CUcontext first, second;
  TRY(cuCtxCreate(&first, NULL, 0, 0), goto out);
  TRY(cuCtxCreate(&second, NULL, 0, 1), goto destroy_first);
  if (coin()) goto destroy_second;
  cuCtxSynchronize();
destroy_second:
  cuCtxDestroy(second);
destroy_first:
  cuCtxDestroy(first);
out:;
}

void jump_past_the_cleanup(void) {
  CUcontext context;
  TRY(cuCtxCreate(&context, NULL, 0, 0), return);  // expect: gpu-leaked-context
  if (coin()) goto out;
  cuCtxDestroy(context);
out:;
}

void jump_backwards(void) {
  CUcontext context;
  int tries = 0;
again:
  cuCtxCreate(&context, NULL, 0, 0);  // expect: gpu-leaked-context
  if (++tries < 2) goto again;
  cuCtxDestroy(context);
}

void break_out_of_a_block(void) {
  CUcontext context = NULL;
  do {
    if (cuCtxCreate(&context, NULL, 0, 0)) break;
    if (coin()) break;
    cuCtxSynchronize();
  } while (0);
  if (context) cuCtxDestroy(context);
}

static void destroy(CUcontext *context) { cuCtxDestroy(*context); }
void cleanup_attribute(void) {
  __attribute__((cleanup(destroy))) CUcontext context;
  cuCtxCreate(&context, NULL, 0, 0);
}

struct session {
  CUcontext context;
  void (*close)(CUcontext *);
};
static struct session *session_open(void) {
  struct session *session = malloc(sizeof *session);
  cuCtxCreate(&session->context, NULL, 0, 0);
  session->close = destroy;
  return session;
}
void closed_through_a_function_pointer(void) {
  struct session *session = session_open();
  assert(coin());
  session->close(&session->context);
  free(session);
}
void freed_but_not_closed(void) {
  struct session *session = session_open();  // expect: gpu-leaked-context
  free(session);
}

void child_exits(void) {
  if (fork() == 0) {
    CUcontext context;
    cuCtxCreate(&context, NULL, 0, 0);
    _exit(0);
  }
  wait(NULL);
}

int main(void) {
  CUcontext context;
  TRY(cuCtxCreate(&context, NULL, 0, 0), return 1);
  return coin();
}
