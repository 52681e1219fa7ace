"""What a run says about the code that it could not see."""

from __future__ import annotations

import json
import unittest

from project import ProjectTest

TESTS = """\
#include <cuda.h>
#include <gtest/gtest.h>
void adopt(CUcontext);
void note();
TEST(Suite, HandsOn) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);
  adopt(context);
}
TEST(Suite, HidesNothing) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);
  note();
  cuCtxDestroy(context);
}
"""


class Coverage(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("a_test.cpp", TESTS)

    def test_the_summary_counts_tests_and_names_libraries_with_no_model(self) -> None:
        self.write("b_test.cpp", "#include <CL/cl.h>\n")
        self.assertIn(
            "2 tests followed, 1 with something forgiven; not covered, for want of a model: OpenCL",
            self.lint(".").err,
        )

    def test_only_a_function_that_hid_something_is_listed(self) -> None:
        result = self.lint("--coverage", ".")
        self.assertIn("a_test.cpp:8: because of 'adopt'", result.out + result.err)
        self.assertNotIn("'note'", result.out + result.err)

    def test_json_has_the_same(self) -> None:
        coverage = json.loads(self.lint("--format=json", "--coverage", ".").out)["coverage"]
        self.assertIn('"adopt"', json.dumps(coverage))


if __name__ == "__main__":
    unittest.main()
