// Declarations that are needed although no test spells their names out.
#include <cuda.h>
#include <gtest/gtest.h>

#define OPEN_NAMESPACE namespace helpers {
#define CLOSE_NAMESPACE }
#define MAYBE_UNUSED __attribute__((unused))

OPEN_NAMESPACE
struct NeverUsed {};

enum Mode { Keep, Release };
const int first_device MAYBE_UNUSED = 0;

struct Contexts {
  CUcontext all[2];
};
CUcontext *begin(Contexts &c) { return c.all; }
CUcontext *end(Contexts &c) { return c.all + 2; }

template <class T> struct Owner {
  ~Owner();
  T held;
};
template <class T> Owner<T>::~Owner() { cuCtxDestroy(held); }

typedef CUresult (*Destroy)(CUcontext);
CLOSE_NAMESPACE

using namespace helpers;

TEST(Implicit, EnumeratorDecides) {
  CUcontext context;
  cuDevicePrimaryCtxRetain(&context, first_device);  // expect: gpu-leaked-context
  if (Keep == 1)
    cuDevicePrimaryCtxRelease(first_device);
}

TEST(Implicit, RangeFindsItsFunctions) {
  Contexts two;
  for (CUcontext &each : two)
    cuDevicePrimaryCtxRetain(&each, 0);  // expect: gpu-leaked-context
}

TEST(Implicit, DestructorIsDefinedApart) {
  Owner<CUcontext> owner;
  cuCtxCreate(&owner.held, nullptr, 0, 0);
}

TEST(Implicit, PointerTypeIsDeclaredInBrackets) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);
  const Destroy destroy = cuCtxDestroy;
  destroy(context);
}
