// Times gputest's copy and allocations against driver calls written by hand.

#include <gputest/copy.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <exception>
#include <vector>

namespace {

using namespace gputest;

template <typename Operation>
double microseconds_each(int repeats, Operation const& operation)
{
  auto const start = std::chrono::steady_clock::now();
  for (int done = 0; done < repeats; ++done) { operation(); }
  return std::chrono::duration<double, std::micro>{std::chrono::steady_clock::now() - start}
             .count() /
         repeats;
}

double median(std::vector<double> samples)
{
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2];
}

/// Alternates the two, so that drift in clocks and load falls on both alike.
template <typename Raw, typename Wrapped>
void compare(char const* name, std::size_t size, Raw const& raw, Wrapped const& wrapped)
{
  constexpr int rounds = 101;
  constexpr int repeats = 50;
  std::vector<double> raw_times;
  std::vector<double> wrapped_times;
  for (int round = 0; round < rounds; ++round) {
    raw_times.push_back(microseconds_each(repeats, raw));
    wrapped_times.push_back(microseconds_each(repeats, wrapped));
  }
  double const before = median(raw_times);
  double const after = median(wrapped_times);
  std::printf("%-28s %10zu %10.3f %10.3f %+8.1f%%\n", name, size, before, after,
              100 * ((after / before) - 1));
}

void compare_copies(context_view context, std::size_t size)
{
  stream const queue{context};
  buffer const source{context, size};
  buffer const target{context, size};
  auto const bare = [&] {
    GPUTEST_CHECK(cuMemcpyAsync(target.handle(), source.handle(), size, queue.handle()));
    GPUTEST_CHECK(cuStreamSynchronize(queue.handle()));
  };
  auto const ordered = [&] {
    GPUTEST_CHECK(cuCtxSynchronize());
    bare();
  };
  auto const wrapped = [&] {
    copy(target, source, queue);
    queue.synchronize();
  };
  compare("copy", size, ordered, wrapped);
  compare("copy, against no sync", size, bare, wrapped);
}

void compare_allocations(context_view context, std::size_t size)
{
  stream const queue{context};
  memory_pool const pool{context};
  auto const plain = [&] {
    CUdeviceptr address{};
    GPUTEST_CHECK(cuMemAlloc(&address, size));
    GPUTEST_CHECK(cuMemFree(address));
  };
  auto const pooled = [&] {
    CUdeviceptr address{};
    GPUTEST_CHECK(cuMemAllocFromPoolAsync(&address, size, pool.handle(), queue.handle()));
    GPUTEST_CHECK(cuMemFreeAsync(address, queue.handle()));
  };
  compare("buffer", size, plain, [&] { buffer const memory{context, size}; });
  compare("pool_buffer", size, pooled, [&] { pool_buffer const memory{pool, size, queue}; });
}

}  // namespace

int main()
{
  try {
    device_scope const scope{device_id{0}};
    std::printf("%-28s %10s %10s %10s %9s\n", "operation", "bytes", "raw us", "gputest us",
                "overhead");
    for (std::size_t const size : {4U << 10, 1U << 20, 32U << 20}) {
      compare_copies(scope.context(), size);
      compare_allocations(scope.context(), size);
    }
    return 0;
  } catch (std::exception const& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
  }
}
