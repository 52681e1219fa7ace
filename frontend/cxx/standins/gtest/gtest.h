// Stands in for GoogleTest and GoogleMock. Assertions are recognised by name,
// so a macro need only keep its operands and accept a streamed message.
#pragma once
#pragma clang system_header
#ifndef GPU_TIDY_PRELUDE
#include <memory>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>
#endif

#define GOOGLETEST_INCLUDE_GTEST_GTEST_H_
#define GTEST_HAS_DEATH_TEST 1

namespace testing {
struct Message {
  template <class T> Message &operator<<(const T &);
  Message &operator<<(std::basic_ostream<char> &(*)(std::basic_ostream<char> &));
};
struct AssertionResult {
  explicit AssertionResult(bool);
  operator bool() const;
  template <class T> AssertionResult &operator<<(const T &);
};
AssertionResult AssertionSuccess();
AssertionResult AssertionFailure();

class Test {
public:
  virtual ~Test();
  static void SetUpTestSuite();
  static void TearDownTestSuite();
  static bool HasFatalFailure();
  static bool HasNonfatalFailure();
  static bool HasFailure();
  static bool IsSkipped();
  template <class T> static void RecordProperty(const std::string &, const T &);

protected:
  virtual void SetUp();
  virtual void TearDown();
};
template <class T> struct WithParamInterface {
  using ParamType = T;
  static const T &GetParam();
};
template <class T> struct TestWithParam : Test, WithParamInterface<T> {};
template <class T> struct TestParamInfo {
  T param;
  size_t index;
};
template <class...> struct Types {};

struct Environment {
  virtual ~Environment();
  virtual void SetUp();
  virtual void TearDown();
};
struct TestInfo {
  const char *name() const;
  const char *test_suite_name() const;
};
struct EmptyTestEventListener {
  virtual ~EmptyTestEventListener();
};
struct UnitTest {
  static UnitTest *GetInstance();
  const TestInfo *current_test_info() const;
};
Environment *AddGlobalTestEnvironment(Environment *);
void InitGoogleTest(int *, char **);

namespace internal {
bool holds();
struct Report {
  void operator=(const Message &) const;
};
template <template <class> class... Tests> struct Suite {
  template <class T> static auto with(T *) {
    (void)(0, ..., Tests<T>::create());
    return 0;
  }
  template <class... T> static auto with(Types<T...> *) {
    return (0 + ... + with(static_cast<T *>(nullptr)));
  }
};
struct TypedTestSuitePState {
  bool AddTestName(...);
};
} // namespace internal
} // namespace testing

int RUN_ALL_TESTS();

// Creating the test is what instantiates a template fixture's methods.
#define GPU_TIDY_TEST_MEMBERS(Class)                                           \
  virtual void TestBody();                                                     \
  static void *create() {                                                      \
    Class::SetUpTestSuite();                                                   \
    Class::TearDownTestSuite();                                                \
    return new Class;                                                          \
  }
#define GPU_TIDY_TEST(Class, Fixture)                                          \
  struct Class : public Fixture {                                              \
    GPU_TIDY_TEST_MEMBERS(Class)                                               \
  };                                                                           \
  void Class::TestBody()
#define GPU_TIDY_TYPED_TEST(Class, Fixture)                                    \
  template <class TypeParam> struct Class : public Fixture<TypeParam> {        \
    using TestFixture = Fixture<TypeParam>;                                    \
    GPU_TIDY_TEST_MEMBERS(Class)                                               \
  };

// Projects build test macros of their own from these.
#define GTEST_TEST_CLASS_NAME_(Suite, Name) Suite##_##Name##_Test
#define GTEST_TEST_(Suite, Name, Fixture, ...) GPU_TIDY_TEST(Suite##_##Name##_Test, Fixture)
#define GTEST_SUITE_NAMESPACE_(Fixture) Fixture##_Tests
#define GTEST_TYPE_PARAMS_(Fixture) Fixture##_Types
#define GTEST_TYPED_TEST_SUITE_P_STATE_(Fixture) ::testing::internal::TypedTestSuitePState()
#define GTEST_CONCAT_TOKEN_IMPL_(a, b) a##b
#define GTEST_CONCAT_TOKEN_(a, b) GTEST_CONCAT_TOKEN_IMPL_(a, b)
#define GTEST_STRINGIFY_(...) #__VA_ARGS__
#define GTEST_DISALLOW_COPY_AND_ASSIGN_(Class) static_assert(true)
#define GTEST_ATTRIBUTE_UNUSED_
#define GTEST_API_
#define GTEST_AMBIGUOUS_ELSE_BLOCKER_
#define GTEST_FATAL_FAILURE_(message) GPU_TIDY_REPORT
#define GTEST_NONFATAL_FAILURE_(message) GPU_TIDY_REPORT

#define GTEST_TEST(Suite, Name) GPU_TIDY_TEST(Suite##_##Name##_Test, ::testing::Test)
#define TEST(Suite, Name) GPU_TIDY_TEST(Suite##_##Name##_Test, ::testing::Test)
#define TEST_F(Fixture, Name) GPU_TIDY_TEST(Fixture##_##Name##_Test, Fixture)
#define TEST_P(Fixture, Name) GPU_TIDY_TEST(Fixture##_##Name##_Test, Fixture)
#define TYPED_TEST_SUITE(Fixture, Types, ...) typedef Types Fixture##_Types
#define TYPED_TEST(Fixture, Name)                                              \
  GPU_TIDY_TYPED_TEST(Fixture##_##Name##_Test, Fixture)                        \
  static int Fixture##_##Name##_made =                                         \
      ::testing::internal::Suite<Fixture##_##Name##_Test>::with(               \
          static_cast<Fixture##_Types *>(nullptr));                            \
  template <class TypeParam> void Fixture##_##Name##_Test<TypeParam>::TestBody()
#define TYPED_TEST_SUITE_P(Fixture) static_assert(true)
#define TYPED_TEST_P(Fixture, Name)                                            \
  namespace Fixture##_Tests { GPU_TIDY_TYPED_TEST(Name, Fixture) }             \
  template <class TypeParam> void Fixture##_Tests::Name<TypeParam>::TestBody()
#define REGISTER_TYPED_TEST_SUITE_P(Fixture, ...)                              \
  namespace Fixture##_Tests {                                                  \
  using All = ::testing::internal::Suite<__VA_ARGS__>;                         \
  }                                                                            \
  static_assert(true)
#define INSTANTIATE_TYPED_TEST_SUITE_P(Prefix, Fixture, Types, ...)            \
  static int Prefix##_##Fixture##_made =                                       \
      Fixture##_Tests::All::with(static_cast<Types *>(nullptr))
#define INSTANTIATE_TEST_SUITE_P(...) static_assert(true)
#define GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(...) static_assert(true)
#define FRIEND_TEST(Suite, Name) friend class Suite##_##Name##_Test
#define TYPED_TEST_CASE TYPED_TEST_SUITE
#define TYPED_TEST_CASE_P TYPED_TEST_SUITE_P
#define REGISTER_TYPED_TEST_CASE_P REGISTER_TYPED_TEST_SUITE_P
#define INSTANTIATE_TYPED_TEST_CASE_P INSTANTIATE_TYPED_TEST_SUITE_P
#define INSTANTIATE_TEST_CASE_P INSTANTIATE_TEST_SUITE_P
#define MOCK_METHOD(Result, Name, Parameters, ...) virtual Result Name Parameters

#define GPU_TIDY_REPORT ::testing::internal::Report() = ::testing::Message()
#define GPU_TIDY_ASSERT(...)                                                   \
  switch (0)                                                                   \
  default:                                                                     \
    if (__VA_ARGS__, ::testing::internal::holds())                             \
      ;                                                                        \
    else                                                                       \
      GPU_TIDY_REPORT
#define GPU_TIDY_ONE(a) GPU_TIDY_ASSERT((void)static_cast<bool>(a))
#define GPU_TIDY_TWO(a, b) GPU_TIDY_ASSERT((void)(a), (void)(b))
#define GPU_TIDY_RUN(statement) GPU_TIDY_ASSERT(({ statement; }))
#define GPU_TIDY_NONE GPU_TIDY_ASSERT((void)0)

#define FAIL() GPU_TIDY_REPORT
#define GTEST_FAIL() GPU_TIDY_REPORT
#define ADD_FAILURE() GPU_TIDY_REPORT
#define ADD_FAILURE_AT(...) GPU_TIDY_REPORT
#define SUCCEED() GPU_TIDY_REPORT
#define GTEST_SUCCEED() GPU_TIDY_REPORT
#define GTEST_SKIP() GPU_TIDY_REPORT
#define GTEST_SKIP_(message) GPU_TIDY_REPORT
#define GTEST_LOG_(level) GPU_TIDY_REPORT
#define SCOPED_TRACE(message) (void)0
#define EXPECT_FATAL_FAILURE(...) GPU_TIDY_NONE
#define EXPECT_NONFATAL_FAILURE(...) GPU_TIDY_NONE

#define EXPECT_TRUE(a) GPU_TIDY_ONE(a)
#define EXPECT_FALSE(a) GPU_TIDY_ONE(a)
#define EXPECT_EQ(a, b) GPU_TIDY_TWO(a, b)
#define EXPECT_NE(a, b) GPU_TIDY_TWO(a, b)
#define EXPECT_LT(a, b) GPU_TIDY_TWO(a, b)
#define EXPECT_LE(a, b) GPU_TIDY_TWO(a, b)
#define EXPECT_GT(a, b) GPU_TIDY_TWO(a, b)
#define EXPECT_GE(a, b) GPU_TIDY_TWO(a, b)
#define EXPECT_STREQ(a, b) GPU_TIDY_TWO(a, b)
#define EXPECT_STRNE(a, b) GPU_TIDY_TWO(a, b)
#define EXPECT_STRCASEEQ(a, b) GPU_TIDY_TWO(a, b)
#define EXPECT_STRCASENE(a, b) GPU_TIDY_TWO(a, b)
#define EXPECT_FLOAT_EQ(a, b) GPU_TIDY_TWO(a, b)
#define EXPECT_DOUBLE_EQ(a, b) GPU_TIDY_TWO(a, b)
#define EXPECT_NEAR(a, b, error) GPU_TIDY_TWO(a, b)
#define EXPECT_THAT(a, ...) GPU_TIDY_TWO(a, 0)
#define EXPECT_PRED1(test, a) GPU_TIDY_TWO(a, 0)
#define EXPECT_PRED2(test, a, b) GPU_TIDY_TWO(a, b)
#define EXPECT_PRED3(test, a, b, c) GPU_TIDY_ASSERT((void)(a), (void)(b), (void)(c))
#define EXPECT_PRED_FORMAT1(test, a) GPU_TIDY_TWO(a, 0)
#define EXPECT_PRED_FORMAT2(test, a, b) GPU_TIDY_TWO(a, b)
#define EXPECT_PRED_FORMAT3(test, a, b, c) GPU_TIDY_ASSERT((void)(a), (void)(b), (void)(c))
#define EXPECT_THROW(statement, ...) GPU_TIDY_RUN(statement)
#define EXPECT_ANY_THROW(statement) GPU_TIDY_RUN(statement)
#define EXPECT_NO_THROW(statement) GPU_TIDY_RUN(statement)
#define EXPECT_NO_FATAL_FAILURE(statement) GPU_TIDY_RUN(statement)
#define EXPECT_DEATH(...) GPU_TIDY_NONE
#define EXPECT_DEATH_IF_SUPPORTED(...) GPU_TIDY_NONE
#define EXPECT_DEBUG_DEATH(...) GPU_TIDY_NONE
#define EXPECT_EXIT(...) GPU_TIDY_NONE

#define ASSERT_TRUE(a) GPU_TIDY_ONE(a)
#define ASSERT_FALSE(a) GPU_TIDY_ONE(a)
#define ASSERT_EQ(a, b) GPU_TIDY_TWO(a, b)
#define ASSERT_NE(a, b) GPU_TIDY_TWO(a, b)
#define ASSERT_LT(a, b) GPU_TIDY_TWO(a, b)
#define ASSERT_LE(a, b) GPU_TIDY_TWO(a, b)
#define ASSERT_GT(a, b) GPU_TIDY_TWO(a, b)
#define ASSERT_GE(a, b) GPU_TIDY_TWO(a, b)
#define ASSERT_STREQ(a, b) GPU_TIDY_TWO(a, b)
#define ASSERT_STRNE(a, b) GPU_TIDY_TWO(a, b)
#define ASSERT_STRCASEEQ(a, b) GPU_TIDY_TWO(a, b)
#define ASSERT_STRCASENE(a, b) GPU_TIDY_TWO(a, b)
#define ASSERT_FLOAT_EQ(a, b) GPU_TIDY_TWO(a, b)
#define ASSERT_DOUBLE_EQ(a, b) GPU_TIDY_TWO(a, b)
#define ASSERT_NEAR(a, b, error) GPU_TIDY_TWO(a, b)
#define ASSERT_THAT(a, ...) GPU_TIDY_TWO(a, 0)
#define ASSERT_PRED1(test, a) GPU_TIDY_TWO(a, 0)
#define ASSERT_PRED2(test, a, b) GPU_TIDY_TWO(a, b)
#define ASSERT_PRED3(test, a, b, c) GPU_TIDY_ASSERT((void)(a), (void)(b), (void)(c))
#define ASSERT_PRED_FORMAT1(test, a) GPU_TIDY_TWO(a, 0)
#define ASSERT_PRED_FORMAT2(test, a, b) GPU_TIDY_TWO(a, b)
#define ASSERT_PRED_FORMAT3(test, a, b, c) GPU_TIDY_ASSERT((void)(a), (void)(b), (void)(c))
#define ASSERT_THROW(statement, ...) GPU_TIDY_RUN(statement)
#define ASSERT_ANY_THROW(statement) GPU_TIDY_RUN(statement)
#define ASSERT_NO_THROW(statement) GPU_TIDY_RUN(statement)
#define ASSERT_NO_FATAL_FAILURE(statement) GPU_TIDY_RUN(statement)
#define ASSERT_DEATH(...) GPU_TIDY_NONE
#define ASSERT_DEATH_IF_SUPPORTED(...) GPU_TIDY_NONE
#define ASSERT_DEBUG_DEATH(...) GPU_TIDY_NONE
#define ASSERT_EXIT(...) GPU_TIDY_NONE

#define GTEST_ASSERT_EQ(a, b) GPU_TIDY_TWO(a, b)
#define GTEST_ASSERT_NE(a, b) GPU_TIDY_TWO(a, b)
#define GTEST_ASSERT_LT(a, b) GPU_TIDY_TWO(a, b)
#define GTEST_ASSERT_LE(a, b) GPU_TIDY_TWO(a, b)
#define GTEST_ASSERT_GT(a, b) GPU_TIDY_TWO(a, b)
#define GTEST_ASSERT_GE(a, b) GPU_TIDY_TWO(a, b)
