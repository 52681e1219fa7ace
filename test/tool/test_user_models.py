"""Models that a project writes for its own libraries."""

from __future__ import annotations

import os
import unittest
from pathlib import Path

from linting import run, stock_clang_tidy
from project import ProjectTest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "models"
MODEL = """\
namespace vendor {
inline void begin(CUcontext *out) { cuCtxCreate(out, nullptr, 0, 0); }
inline void end(CUcontext context) { cuCtxDestroy(context); }
}
"""
HEADER = "#include <cuda.h>\nnamespace vendor { void begin(CUcontext *); void end(CUcontext); }\n"
SOURCE = """\
#include <gtest/gtest.h>
#include <vendor/api.h>
TEST(A, Leaks) { CUcontext c; vendor::begin(&c); }  // expect: gpu-leaked-context
TEST(A, Ends) { CUcontext c; vendor::begin(&c); vendor::end(c); }
"""
TEST = "tests/a_test.cpp"


class UserModels(ProjectTest):
    def test_one_works_with_no_header_with_the_real_one_and_in_the_plugin(self) -> None:
        expected = self.write(TEST, SOURCE)
        self.assert_finds([], TEST)
        self.write(".gpu-tidy/models/vendor.h", "#include <cuda.h>\n" + MODEL)
        self.assert_finds(expected, TEST)
        self.assert_finds(expected, ".", "--no-shortcuts", "--no-cache")
        self.write("sdk/vendor/api.h", HEADER)
        flags = ["--", "-isystem", "sdk", "-isystem", os.environ["CUDA_INCLUDE"]]
        self.assert_finds(expected, TEST)
        self.assert_finds(expected, TEST, *flags)
        tidy = [*stock_clang_tidy(os.environ["GPU_TIDY_PLUGIN"]), "--checks=-*,gpu-*", TEST]
        self.assertEqual(run([*tidy, *flags], self.root, self.cache).findings, expected)

    def test_a_librarys_generated_header_brings_no_model_into_its_tree(self) -> None:
        header = "#include <rmm/generated.hpp>\nnamespace rmm { struct cuda_stream {}; }\n"
        self.write("include/rmm/cuda_stream.hpp", header)
        body = "rmm::cuda_stream own; cudaDeviceEnablePeerAccess(1, 0);"
        self.write(TEST, f"#include <rmm/cuda_stream.hpp>\nvoid test() {{ {body} }}\n")
        result = self.lint("--dump-ir", TEST)
        self.assertIn("gpu-leaked-peer-access", result.out)
        self.assertNotIn("redefinition", result.err)

    def test_the_option_names_further_folders(self) -> None:
        expected = self.write(TEST, SOURCE)
        self.write(".clang-tidy", "CheckOptions: {gpu-*.Models: 'lint/our models'}\n")
        self.assert_refuses("'lint/our models'", TEST)
        saved = "\ufeff#include <cuda.h>\n" + MODEL
        self.write("lint/our models/vendor.h", saved.replace("\n", "\r\n").encode())
        self.assert_finds(expected, TEST)

    def test_a_model_counts_only_below_its_folder(self) -> None:
        self.write("tests/.gpu-tidy/models/vendor.h", "#include <cuda.h>\n" + MODEL)
        self.write("other/b_test.cpp", SOURCE)
        self.assert_finds(self.write(TEST, SOURCE), ".")

    def test_a_glob_covers_a_c_library(self) -> None:
        self.write(
            ".gpu-tidy/models/vx.h",
            "// model: names vx*\n"
            'template <class... A> STANDS_FOR("vxRun*") void vx_work(A &&...all) {\n'
            "  using namespace gpu_tidy_model;\n  uses(stream_in(last(all...)), all...);\n}\n",
        )
        source = (
            "#include <gtest/gtest.h>\n#include <vx.h>\n"
            "TEST(A, B) {\n  int *p;\n  cudaMallocManaged(&p, 4);\n  vxRunFilter(p, 4);\n"
            "  EXPECT_EQ(*p, 1);  // expect: gpu-unsynced-host-read\n}\n"
        )
        self.assert_finds(self.write(TEST, source), TEST)

    def test_an_error_is_reported_with_its_line(self) -> None:
        self.write(TEST, SOURCE)
        self.write(".gpu-tidy/models/vendor.h", MODEL.replace("Destroy(context)", "Destroy(typo)"))
        self.assert_refuses("vendor.h:3: use of undeclared identifier 'typo'", TEST)
        self.write(".gpu-tidy/models/vendor.h", "\n// model: spaces vendor\n" + MODEL)
        self.assert_refuses("vendor.h:2: unknown directive 'spaces'", TEST)
        self.write(".gpu-tidy/models/vendor.h", '\n\nSTANDS_FOR("vx[Open*") void any();\n' + MODEL)
        self.assert_refuses("vendor.h:3: invalid glob pattern", TEST)

    def test_the_example_finds_a_missing_sync(self) -> None:
        self.write(".gpu-tidy/models/matx.h", (EXAMPLES / "matx.h").read_text())
        source = (
            '#include "matx.h"\n#include <gtest/gtest.h>\n'
            "TEST(A, B) {\n  matx::cudaExecutor on;\n  auto t = matx::make_tensor<int>({4});\n"
            "  (t = 1).run(on);\n  on.sync();\n  EXPECT_EQ(t(0), 1);\n  (t = 2).run(on);\n"
            "  EXPECT_EQ(t(0), 2);  // expect: gpu-unsynced-host-read\n}\n"
        )
        self.assert_finds(self.write(TEST, source), TEST)


if __name__ == "__main__":
    unittest.main()
