"""A machine with no compiler or headers of its own, as a mount namespace shows it."""

import subprocess
import unittest

from linting import run
from project import COMMAND, ProjectTest

HIDE = "mount -t tmpfs none /usr/include && mount -t tmpfs none /usr/lib/gcc"
BARE = ["unshare", "--mount", "--map-root-user", "sh", "-c", f'{HIDE} && exec "$@"', "sh"]


@unittest.skipIf(subprocess.run([*BARE, "true"]).returncode, "needs a mount namespace")
class BareMachine(ProjectTest):
    def test_handles_are_followed_through_standard_classes(self) -> None:
        expected = self.write(
            "a.cpp",
            "#include <cuda.h>\n#include <gtest/gtest.h>\n#include <vector>\n"
            "CUcontext open() { CUcontext c; cuCtxCreate(&c, nullptr, 0, 0); return c; }\n"
            "TEST(Suite, Name) {\n"
            "  std::vector<CUcontext> all{open()};\n"
            "  std::optional<CUcontext> one = open();  // expect: gpu-leaked-context\n"
            "  for (CUcontext each : all) cuCtxDestroy(each);\n}\n",
        )
        result = run([*BARE, COMMAND, "--no-cache", "a.cpp"], self.root)
        self.assertIn("no C++ standard headers", self.assert_result(result, expected).err)


if __name__ == "__main__":
    unittest.main()
