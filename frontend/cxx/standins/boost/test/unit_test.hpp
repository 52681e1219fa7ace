// Stands in for Boost.Test.
#pragma once
#pragma clang system_header
#include "../../catch2/catch_common.h"

// A suite's fixture is that of each of its tests.
struct BOOST_AUTO_TEST_CASE_FIXTURE {};
#define BOOST_AUTO_TEST_SUITE(Name, ...) namespace Name {
#define BOOST_FIXTURE_TEST_SUITE(Name, Fixture, ...) namespace Name { typedef Fixture BOOST_AUTO_TEST_CASE_FIXTURE;
#define BOOST_AUTO_TEST_SUITE_END() }
#define BOOST_FIXTURE_TEST_CASE(Name, Fixture, ...) GPU_TIDY_METHOD(GPU_TIDY_NAME, Fixture)
#define BOOST_AUTO_TEST_CASE(...) GPU_TIDY_METHOD(GPU_TIDY_NAME, BOOST_AUTO_TEST_CASE_FIXTURE)
#define BOOST_AUTO_TEST_CASE_TEMPLATE(Name, Type, ...) template <class Type> static void GPU_TIDY_NAME()
#define BOOST_GLOBAL_FIXTURE(Fixture)
#define BOOST_TEST_GLOBAL_FIXTURE(Fixture)
#define BOOST_TEST_DECORATOR(...)

#define BOOST_TEST(holds, ...) GPU_TIDY_TEST_TRUE(holds)
#define BOOST_TEST_CHECK(holds, ...) GPU_TIDY_TEST_TRUE(holds)
#define BOOST_TEST_REQUIRE(holds, ...) GPU_TIDY_TEST_TRUE(holds)
#define BOOST_TEST_MESSAGE(...) GPU_TIDY_NOTHING
#define BOOST_TEST_INFO(...) GPU_TIDY_NOTHING
#define BOOST_FAIL(...) GPU_TIDY_NOTHING
#define BOOST_ERROR(...) GPU_TIDY_NOTHING
#define BOOST_CHECK(...) GPU_TIDY_TEST_TRUE(__VA_ARGS__)
#define BOOST_CHECK_MESSAGE(holds, ...) GPU_TIDY_TEST_TRUE(holds)
#define BOOST_CHECK_EQUAL(a, b, ...) GPU_TIDY_EVALUATE((void)(a), b)
#define BOOST_CHECK_NE(a, b, ...) GPU_TIDY_EVALUATE((void)(a), b)
#define BOOST_CHECK_LT(a, b, ...) GPU_TIDY_EVALUATE((void)(a), b)
#define BOOST_CHECK_LE(a, b, ...) GPU_TIDY_EVALUATE((void)(a), b)
#define BOOST_CHECK_GT(a, b, ...) GPU_TIDY_EVALUATE((void)(a), b)
#define BOOST_CHECK_GE(a, b, ...) GPU_TIDY_EVALUATE((void)(a), b)
#define BOOST_CHECK_CLOSE(a, b, ...) GPU_TIDY_EVALUATE((void)(a), b)
#define BOOST_CHECK_SMALL(a, b, ...) GPU_TIDY_EVALUATE((void)(a), b)
#define BOOST_CHECK_EQUAL_COLLECTIONS(a, b, ...) GPU_TIDY_EVALUATE((void)(a), b)
#define BOOST_CHECK_THROW(statement, ...) do { statement; } while (false)
#define BOOST_CHECK_NO_THROW(statement, ...) do { statement; } while (false)
#define BOOST_REQUIRE(...) GPU_TIDY_TEST_TRUE(__VA_ARGS__)
#define BOOST_REQUIRE_MESSAGE(holds, ...) GPU_TIDY_TEST_TRUE(holds)
#define BOOST_REQUIRE_EQUAL(a, b, ...) GPU_TIDY_EVALUATE((void)(a), b)
#define BOOST_REQUIRE_NE(a, b, ...) GPU_TIDY_EVALUATE((void)(a), b)
#define BOOST_REQUIRE_LT(a, b, ...) GPU_TIDY_EVALUATE((void)(a), b)
#define BOOST_REQUIRE_LE(a, b, ...) GPU_TIDY_EVALUATE((void)(a), b)
#define BOOST_REQUIRE_GT(a, b, ...) GPU_TIDY_EVALUATE((void)(a), b)
#define BOOST_REQUIRE_GE(a, b, ...) GPU_TIDY_EVALUATE((void)(a), b)
#define BOOST_REQUIRE_CLOSE(a, b, ...) GPU_TIDY_EVALUATE((void)(a), b)
#define BOOST_REQUIRE_SMALL(a, b, ...) GPU_TIDY_EVALUATE((void)(a), b)
#define BOOST_REQUIRE_EQUAL_COLLECTIONS(a, b, ...) GPU_TIDY_EVALUATE((void)(a), b)
#define BOOST_REQUIRE_THROW(statement, ...) do { statement; } while (false)
#define BOOST_REQUIRE_NO_THROW(statement, ...) do { statement; } while (false)
