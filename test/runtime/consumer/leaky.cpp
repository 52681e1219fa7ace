#include <gputest/gputest.hpp>

// Not under the fixture: with no driver this must fail, and not skip.
TEST(audited, leaks_a_pool)
{
  gputest::primary_context const device{gputest::device_id{0}};
  static gputest::memory_pool forgotten;
  forgotten = gputest::memory_pool{device};
}
