#pragma once

#include <gputest/capabilities.hpp>

#include <gtest/gtest.h>

// Each of these returns from the function it is in, as GTEST_SKIP does, so owners are released.

#define GPUTEST_SKIP_UNLESS(condition, reason)      \
  do {                                              \
    if (!(condition)) { GTEST_SKIP() << (reason); } \
  } while (false)

/// Skips where there is no driver, or it has fewer than `count` devices.
#define GPUTEST_REQUIRE_DEVICES(count)                      \
  GPUTEST_SKIP_UNLESS(::gputest::device_count() >= (count), \
                      "needs a CUDA driver with " #count " or more devices")

/// Skips unless `device` has `capability`, a flag of `gputest::capabilities`.
#define GPUTEST_REQUIRE(device, capability)                             \
  GPUTEST_SKIP_UNLESS(::gputest::query_capabilities(device).capability, \
                      "needs a device that supports " #capability)

/// Skips unless both devices exist and each can access the other.
#define GPUTEST_REQUIRE_PEERS(first, second)                                       \
  GPUTEST_SKIP_UNLESS(::gputest::query_capabilities(first).can_access(second) &&   \
                          ::gputest::query_capabilities(second).can_access(first), \
                      "needs two devices with peer access")

/// Skips unless graphs can allocate on the device of `context`.
#define GPUTEST_REQUIRE_GRAPH_POOL(context)                                                      \
  do {                                                                                           \
    GPUTEST_REQUIRE((context).device(), memory_pools);                                           \
    GPUTEST_SKIP_UNLESS(::gputest::graph_pool_fits(context), "the graph pool is out of memory"); \
  } while (false)
