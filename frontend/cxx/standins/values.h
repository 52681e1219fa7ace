// Like library.h, for the standard classes that hold a few values.
#pragma once
#pragma clang system_header

namespace std {
// Apart from std, so that it keeps the name by which it is summarised.
namespace __text {
struct basic_string {
  using value_type = char;
  using size_type = size_t;
  using iterator = char *;
  using const_iterator = const char *;
  static constexpr size_t npos = -1;
  basic_string();
  basic_string(const char *);
  basic_string(const basic_string &);
  basic_string(const __gpu_tidy_string &);
  explicit basic_string(const string_view &);
  template <class A, class B, class... C> basic_string(const A &, const B &, const C &...);
  ~basic_string();
  basic_string &operator=(const basic_string &);
  operator const __gpu_tidy_string &() const;
  operator string_view() const;
  char &operator[](size_t), &at(size_t), &front(), &back(), *data(), *begin(), *end();
  const char &operator[](size_t) const, &at(size_t) const, &front() const, &back() const;
  const char *c_str() const, *data() const, *begin() const, *end() const;
  size_t size() const, length() const;
  bool empty() const;
  void clear(), reserve(size_t), resize(size_t, char = 0), push_back(char), pop_back();
  basic_string substr(size_t = 0, size_t = npos) const;
  template <class T> basic_string &operator+=(const T &);
  template <class... A> basic_string &append(const A &...);
  template <class... A> basic_string &assign(const A &...);
  template <class... A> basic_string &erase(const A &...);
  template <class... A> basic_string &insert(const A &...);
  template <class... A> basic_string &replace(const A &...);
  template <class... A> int compare(const A &...) const;
  template <class... A> size_t find(const A &...) const;
  template <class... A> size_t rfind(const A &...) const;
  template <class... A> size_t find_first_of(const A &...) const;
  template <class... A> size_t find_last_of(const A &...) const;
  friend basic_string operator+(const basic_string &, const basic_string &);
  friend basic_string operator+(const basic_string &, char);
  friend bool operator==(const basic_string &, const basic_string &);
  friend bool operator!=(const basic_string &, const basic_string &);
  friend bool operator<(const basic_string &, const basic_string &);
};
} // namespace __text
using string = __text::basic_string;
template <class T> string to_string(T);
template <class S> S &getline(S &, string &, char = 0);

template <class A, class B> struct pair {
  using first_type = A;
  using second_type = B;
  constexpr pair();
  constexpr pair(const A &, const B &);
  template <class C, class D> constexpr pair(C &&, D &&);
  template <class C, class D> constexpr pair(const pair<C, D> &);
  bool operator==(const pair &) const, operator!=(const pair &) const;
  A first;
  B second;
};
template <class A, class B> pair(A, B) -> pair<A, B>;
template <class A, class B> pair<__decay(A), __decay(B)> make_pair(A &&, B &&);
template <size_t I, class A, class B> __type_pack_element<I, A, B> &get(const pair<A, B> &);

template <class... T> struct tuple {
  template <class = void> constexpr tuple();
  constexpr tuple(const T &...);
  template <class A, class B, class... C> constexpr tuple(A &&, B &&, C &&...);
  template <class... U> constexpr tuple(const tuple<U...> &);
  template <class A, class B> constexpr tuple(const pair<A, B> &);
  template <class U> tuple &operator=(const U &);
  bool operator==(const tuple &) const, operator!=(const tuple &) const;
};
template <class... T> tuple(T...) -> tuple<T...>;
template <class... T> tuple<__decay(T)...> make_tuple(T &&...);
template <class... T> tuple<T &...> tie(T &...);
template <class... T> tuple<T &&...> forward_as_tuple(T &&...);
template <size_t I, class... T> __type_pack_element<I, T...> &get(const tuple<T...> &);
template <class U, class... T> U &get(const tuple<T...> &);
template <class... T> struct tuple_size<tuple<T...>> {
  static constexpr size_t value = sizeof...(T);
};
template <size_t I, class... T> struct tuple_element<I, tuple<T...>> {
  using type = __type_pack_element<I, T...>;
};

template <class... T> struct variant {
  constexpr variant();
  template <class U> constexpr variant(const U &);
  size_t index() const;
};
template <class U, class... T> U &get(const variant<T...> &);
template <size_t I, class... T> __type_pack_element<I, T...> &get(const variant<T...> &);
template <class U, class... T> U *get_if(const variant<T...> *);
template <class U, class... T> bool holds_alternative(const variant<T...> &);

template <class T> struct optional {
  using value_type = T;
  constexpr optional();
  constexpr optional(nullopt_t);
  template <class U = T, class = decltype(T(declval<U>()))> constexpr optional(U &&);
  template <class... A> explicit optional(in_place_t, A &&...);
  optional(const optional &);
  optional(optional &);
  optional(optional &&);
  ~optional();
  optional &operator=(const optional &), &operator=(optional &&);
  T &operator*() const, *operator->() const, &value() const;
  template <class U> T value_or(U &&) const;
  template <class U> bool operator==(const U &) const;
  template <class U> bool operator!=(const U &) const;
  bool has_value() const;
  explicit operator bool() const;
  template <class... A> T &emplace(A &&...);
  void reset();
};
template <class T> optional(T) -> optional<T>;
template <class T> optional<__decay(T)> make_optional(T &&);

template <class T> struct atomic {
  constexpr atomic();
  constexpr atomic(T);
  operator T() const;
  T operator=(T), operator+=(T), operator-=(T), operator|=(T), operator&=(T);
  T operator++(), operator--(), operator++(int), operator--(int);
  T load(...) const, exchange(T, ...), fetch_add(T, ...), fetch_sub(T, ...);
  void store(T, ...);
  bool compare_exchange_strong(T &, T, ...), compare_exchange_weak(T &, T, ...);
};
} // namespace std
