// Uses the standard templates that most tests use. Their instances are then
// precompiled too, and loading one costs far less than making it.
#pragma once
#pragma clang system_header

// Clang cannot skip the body of a function whose result is deduced.
namespace __gpu_tidy_instances {
template <class Duration> auto durations(Duration d) {
  Duration copy = d, made(1), braced{1};
  Duration fromOthers[] = {std::chrono::seconds(1), Duration(1u), Duration(1ul)};
  std::this_thread::sleep_for(copy);
  const auto start = std::chrono::steady_clock::now();
  (void)std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now() - start).count();
  const auto begin = std::chrono::high_resolution_clock::now();
  (void)std::chrono::duration_cast<Duration>(std::chrono::high_resolution_clock::now() - begin);
}

template <class T> auto numbers(T x, T *p, std::vector<T> v) {
  (void)std::fabs(x), (void)std::max(x, x), (void)std::min(x, x);
  (void)std::mismatch(p, p, p).first, (void)std::distance(p, p);
  (void)std::equal(p, p, p), std::fill(p, p, x), std::fill_n(p, 1ul, x);
}

inline auto all() {
  using namespace std::chrono_literals;
  durations(1s), durations(1ms), durations(1us);
  numbers<char>({}, {}, {}), numbers<int>({}, {}, {});
  numbers<size_t>({}, {}, {}), numbers<float>({}, {}, {}), numbers<double>({}, {}, {});
  std::string text = "", copy = text, joined = text + "";
  std::vector<std::string> texts{text};
  std::vector<std::thread> threads;
  std::mutex lock;
  std::unique_lock<std::mutex> held(lock);
  std::lock_guard<std::mutex> guard(lock);
  std::thread([] {}).join();
  std::cout << text << std::endl;
}
} // namespace __gpu_tidy_instances
