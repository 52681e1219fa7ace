#include <gputest/fixture.hpp>
#include <gputest/gputest.hpp>

struct work : gputest::test {};

TEST_F(work, a_kernel_needs_access) {
  const gputest::primary_context other{gputest::device_id{1}};
  const gputest::buffer memory{device0(), 64};
  const gputest::stream remote{other};
  gputest::increment(memory, remote); // expect: gpu-missing-peer-access
  remote.synchronize();
}

TEST_F(work, a_link_gives_it) {
  const gputest::primary_context other{gputest::device_id{1}};
  const gputest::buffer memory{device0(), 64};
  const gputest::stream remote{other};
  const gputest::peer_access link{{other, device0()}};
  gputest::increment(memory, remote);
  remote.synchronize();
}

TEST_F(work, a_grant_lasts_until_it_is_revoked) {
  const gputest::primary_context other{gputest::device_id{1}};
  const gputest::memory_pool pool{device0()};
  const gputest::stream local{device0()}, remote{other};
  const gputest::pool_buffer memory{pool, 64, local};
  const gputest::buffer target{other, 64};
  pool.grant(other.device());
  gputest::copy(target, memory, remote);
  remote.synchronize();
  pool.revoke(other.device());
  gputest::copy(target, memory, remote); // expect: gpu-missing-peer-access
  remote.synchronize();
}
