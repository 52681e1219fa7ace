// What every C++ file gets when it has no compile command. It is precompiled,
// so the standard headers that tests commonly use cost nothing to include.
#define GPU_TIDY_PRELUDE

// Using these is most of the cost of a parse, and their code is never
// followed. So the library's own are renamed, and light ones take their place.
#define atomic __gpu_tidy_atomic
#define bind __gpu_tidy_bind
#define cerr __gpu_tidy_cerr
#define clog __gpu_tidy_clog
#define cout __gpu_tidy_cout
#define deque __gpu_tidy_deque
#define dynamic_pointer_cast __gpu_tidy_dynamic_pointer_cast
#define enable_shared_from_this __gpu_tidy_enable_shared_from_this
#define forward_as_tuple __gpu_tidy_forward_as_tuple
#define function __gpu_tidy_function
#define list __gpu_tidy_list
#define make_optional __gpu_tidy_make_optional
#define make_pair __gpu_tidy_make_pair
#define make_shared __gpu_tidy_make_shared
#define make_tuple __gpu_tidy_make_tuple
#define make_unique __gpu_tidy_make_unique
#define map __gpu_tidy_map
#define optional __gpu_tidy_optional
#define ostream __gpu_tidy_ostream
#define ostringstream __gpu_tidy_ostringstream
#define pair __gpu_tidy_pair
#define set __gpu_tidy_set
#define shared_ptr __gpu_tidy_shared_ptr
#define static_pointer_cast __gpu_tidy_static_pointer_cast
#define string __gpu_tidy_string
#define stringstream __gpu_tidy_stringstream
#define tie __gpu_tidy_tie
#define to_string __gpu_tidy_to_string
#define tuple __gpu_tidy_tuple
#define unique_ptr __gpu_tidy_unique_ptr
#define unordered_map __gpu_tidy_unordered_map
#define unordered_set __gpu_tidy_unordered_set
#define variant __gpu_tidy_variant
#define vector __gpu_tidy_vector
#define weak_ptr __gpu_tidy_weak_ptr

#include <algorithm>
#include <array>
#include <atomic>
#include <bitset>
#include <cassert>
#include <cctype>
#include <cfloat>
#include <charconv>
#include <chrono>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <complex>
#include <condition_variable>
#include <csignal>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <deque>
#include <dlfcn.h>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <functional>
#include <future>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <limits>
#include <list>
#include <map>
#include <math.h>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <queue>
#include <random>
#include <regex>
#include <set>
#include <shared_mutex>
#include <sstream>
#include <stack>
#include <stdexcept>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <string>
#include <string_view>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <sys/wait.h>
#include <thread>
#include <tuple>
#include <type_traits>
#include <unistd.h>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <variant>
#include <vector>
#if __cplusplus >= 202002L
#include <ranges>
#include <span>
#endif

#undef atomic
#undef bind
#undef cerr
#undef clog
#undef cout
#undef deque
#undef dynamic_pointer_cast
#undef enable_shared_from_this
#undef forward_as_tuple
#undef function
#undef list
#undef make_optional
#undef make_pair
#undef make_shared
#undef make_tuple
#undef make_unique
#undef map
#undef optional
#undef ostream
#undef ostringstream
#undef pair
#undef set
#undef shared_ptr
#undef static_pointer_cast
#undef string
#undef stringstream
#undef tie
#undef to_string
#undef tuple
#undef unique_ptr
#undef unordered_map
#undef unordered_set
#undef variant
#undef vector
#undef weak_ptr
#if !__has_include(<vector>)
#include "/gpu-tidy/standins/bare_library.h"
#endif
#include "/gpu-tidy/standins/values.h"
#include "/gpu-tidy/standins/library.h"
#include "/gpu-tidy/standins/gpu/vectors.h"
#include "/gpu-tidy/standins/gpu/missing.h"
#if __has_include(<vector>)
#include "/gpu-tidy/standins/instances.h"
#endif
