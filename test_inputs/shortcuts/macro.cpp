// The call is two macros deep in a header.
#include <gtest/gtest.h>

#include "support.h"

TEST(Macro, Nested) {
  support::Handle handle;
  OPEN_INDIRECTLY(handle);  // expect: gpu-leaked-context
}
