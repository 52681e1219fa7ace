// The interfaces of the standard classes that are slow to use.
// Calls to them are summarised by name, so they need no definitions.
#pragma once
#pragma clang system_header

#define GPU_TIDY_CONTAINER(Name, Element)                                      \
  using value_type = Element;                                                  \
  using size_type = size_t;                                                    \
  using difference_type = ptrdiff_t;                                           \
  using reference = value_type &;                                              \
  using const_reference = const value_type &;                                  \
  using pointer = value_type *;                                                \
  using iterator = value_type *;                                               \
  using const_iterator = const value_type *;                                   \
  Name();                                                                      \
  Name(const Name &);                                                          \
  Name(Name &&);                                                               \
  Name(initializer_list<value_type>);                                          \
  template <class I, class = decltype(*declval<I>())> Name(I, I);              \
  ~Name();                                                                     \
  Name &operator=(const Name &);                                               \
  Name &operator=(Name &&);                                                    \
  bool operator==(const Name &) const;                                         \
  bool operator!=(const Name &) const;                                         \
  iterator begin(), end(), rbegin(), rend();                                   \
  const_iterator begin() const, end() const, cbegin() const, cend() const;     \
  const_iterator rbegin() const, rend() const;                                 \
  size_t size() const;                                                         \
  bool empty() const;                                                          \
  void clear(), reserve(size_t), swap(Name &);                                 \
  template <class... A> iterator erase(const A &...);

#define GPU_TIDY_SEQUENCE(Name)                                                \
  template <class T, class Allocator = void> struct Name {                     \
    GPU_TIDY_CONTAINER(Name, T)                                                \
    explicit Name(size_t);                                                     \
    Name(size_t, const T &);                                                   \
    T &operator[](size_t), &at(size_t), &front(), &back(), *data();            \
    const T &operator[](size_t) const, &at(size_t) const, *data() const;       \
    const T &front() const, &back() const;                                     \
    size_t capacity() const;                                                   \
    void push_back(const T &), push_back(T &&), push_front(const T &);         \
    void pop_back(), pop_front(), shrink_to_fit();                             \
    void resize(size_t), resize(size_t, const T &);                            \
    template <class... A> T &emplace_back(A &&...);                            \
    template <class... A> void assign(A &&...);                                \
    template <class... A> iterator insert(const_iterator, A &&...);            \
  };                                                                           \
  template <class T> Name(initializer_list<T>) -> Name<T>;

#define GPU_TIDY_LOOKUP(Key)                                                   \
  using key_type = Key;                                                        \
  iterator find(const Key &);                                                  \
  const_iterator find(const Key &) const;                                      \
  size_t count(const Key &) const;                                             \
  bool contains(const Key &) const;                                            \
  pair<iterator, bool> insert(const value_type &);                             \
  template <class I> void insert(I, I);                                        \
  template <class... A> pair<iterator, bool> emplace(A &&...);

#define GPU_TIDY_SET(Name)                                                     \
  template <class T, class... Policies> struct Name {                          \
    GPU_TIDY_CONTAINER(Name, T)                                                \
    GPU_TIDY_LOOKUP(T)                                                         \
  };

#define GPU_TIDY_MAP(Name)                                                     \
  template <class K, class V, class... Policies> struct Name {                 \
    using mapped_type = V;                                                     \
    using Entry = pair<const K, V>;                                            \
    GPU_TIDY_CONTAINER(Name, Entry)                                            \
    GPU_TIDY_LOOKUP(K)                                                         \
    V &operator[](const K &), &at(const K &);                                  \
    const V &at(const K &) const;                                              \
    template <class... A> pair<iterator, bool> try_emplace(A &&...);           \
  };

namespace std {
GPU_TIDY_SEQUENCE(vector)
GPU_TIDY_SEQUENCE(deque)
GPU_TIDY_SEQUENCE(list)
GPU_TIDY_SET(set)
GPU_TIDY_SET(unordered_set)
GPU_TIDY_MAP(map)
GPU_TIDY_MAP(unordered_map)

#define GPU_TIDY_POINTER(Name)                                                 \
  using element_type = __remove_extent(T);                                     \
  using pointer = element_type *;                                              \
  Name();                                                                      \
  Name(nullptr_t);                                                             \
  Name(Name &&);                                                               \
  ~Name();                                                                     \
  Name &operator=(Name &&);                                                    \
  pointer get() const, operator->() const;                                     \
  __add_lvalue_reference(element_type) operator*() const;                      \
  __add_lvalue_reference(element_type) operator[](size_t) const;               \
  explicit operator bool() const;                                              \
  friend bool operator==(const Name &, const Name &);                          \
  friend bool operator!=(const Name &, const Name &);

template <class T, class Deleter = default_delete<T>> struct unique_ptr {
  GPU_TIDY_POINTER(unique_ptr)
  explicit unique_ptr(pointer);
  unique_ptr(pointer, Deleter);
  template <class U, class E> unique_ptr(unique_ptr<U, E> &&);
  pointer release();
  void reset(pointer = pointer());
};
template <class T> struct shared_ptr {
  GPU_TIDY_POINTER(shared_ptr)
  shared_ptr(const shared_ptr &);
  template <class U> explicit shared_ptr(U *);
  template <class U, class Deleter> shared_ptr(U, Deleter);
  template <class U> shared_ptr(const shared_ptr<U> &);
  template <class U, class E> shared_ptr(unique_ptr<U, E> &&);
  shared_ptr &operator=(const shared_ptr &);
  long use_count() const;
  void reset(pointer = pointer());
  template <class Deleter> void reset(pointer, Deleter);
};
template <class T> struct weak_ptr {
  weak_ptr();
  weak_ptr(const shared_ptr<T> &);
  shared_ptr<T> lock() const;
  bool expired() const;
};
template <class T> struct enable_shared_from_this {
  shared_ptr<T> shared_from_this() const;
};
template <class T, class... A> unique_ptr<T> make_unique(A &&...);
template <class T, class... A> shared_ptr<T> make_shared(A &&...);
template <class T, class U> shared_ptr<T> static_pointer_cast(const shared_ptr<U> &);
template <class T, class U> shared_ptr<T> dynamic_pointer_cast(const shared_ptr<U> &);

template <class> struct function;
template <class R, class... P> struct function<R(P...)> {
  using result_type = R;
  function();
  function(nullptr_t);
  template <class F, class = decltype(declval<F &>()(declval<P>()...))> function(F);
  R operator()(P...) const;
  explicit operator bool() const;
};

template <class R> struct _Bound {
  template <class... A> R operator()(A &&...) const;
};
template <class F> struct __result_of_bind {
  using type = decltype(__result_of_bind<decltype(&F::operator())>::get());
  static type get();
};
template <class R, class... P> struct __result_of_bind<R (*)(P...)> { static R get(); };
template <class R, class... P> struct __result_of_bind<R (*)(P..., ...)> { static R get(); };
template <class R, class C, class... P> struct __result_of_bind<R (C::*)(P...)> { static R get(); };
template <class R, class C, class... P> struct __result_of_bind<R (C::*)(P...) const> { static R get(); };
template <class R> struct __result_of_bind<_Bound<R>> { static R get(); };
template <class F, class... A>
_Bound<decltype(__result_of_bind<F>::get())> bind(F, A &&...);

// Apart from std, so that printing does not try every operator<< there.
namespace __printing {
struct basic_ostream {
  template <class T> basic_ostream &operator<<(const T &);
  basic_ostream &operator<<(__gpu_tidy_ostream &(*)(__gpu_tidy_ostream &));
  template <class T> basic_ostream &operator>>(T &);
  basic_ostream &flush(), &write(const char *, size_t);
  string str() const;
  void str(const string &), clear(), precision(int);
  explicit operator bool() const;
};
struct basic_stringstream : basic_ostream {
  basic_stringstream();
  explicit basic_stringstream(const string &);
};
} // namespace __printing
using ostream = __printing::basic_ostream;
using ostringstream = __printing::basic_stringstream;
using stringstream = __printing::basic_stringstream;
extern ostream cout, cerr, clog;
} // namespace std
