// The call is two helpers deep in a header.
#include <gtest/gtest.h>

#include "support.h"

TEST(Helper, Dropped) {
  support::open();  // expect: gpu-leaked-context
}

TEST(Helper, Closed) { support::close(support::open()); }

TEST(Helper, CallOperator) {
  support::Opener{}();  // expect: gpu-leaked-context
}

static const support::Opener opener;
TEST(Helper, OperatorOnAGlobal) {
  *opener;  // expect: gpu-leaked-context
}

TEST(Helper, TypeAlias) {
  support::Recipe recipe{};  // expect: gpu-uncapped-pool
}
