"""Holds the API table against the installed CUDA, HIP and Level Zero headers.

Debian does not package Unified Runtime, so its rows are not checked.
"""

from __future__ import annotations

import os
import re
import subprocess
import unittest
from fnmatch import fnmatchcase

from exemptions import DIFFERENT, OLDER_FORMS, UNMODELLED, missing_from

CUDA = "#include <cuda.h>\n#include <cuda_runtime.h>\n"
HIP = "#define __HIP_PLATFORM_AMD__\n#include <hip/hip_runtime_api.h>\n"
LEVEL_ZERO = "#include <level_zero/zet_api.h>\n"
STATUS_TYPES = {
    "cu": "CUresult",
    "cuda": "cudaError_t",
    "hip": "hipError_t",
    "ze": "ze_result_t",
    "zet": "ze_result_t",
}
FAMILIES_OF = {CUDA: ("cu", "cuda"), HIP: ("hip",), LEVEL_ZERO: ("ze", "zet")}
WORK = re.compile("Memcpy|Memset|Launch|Synchronize|Query|Wait|Record|Append|Execute")


def clang(source: str, *options: str) -> subprocess.CompletedProcess[str]:
    command = ["clang++-22", "-w", "-isystem", os.environ["CUDA_INCLUDE"], *options, "-xc++", "-"]
    return subprocess.run(command, input=source, capture_output=True, text=True, check=False)


def family_of(name: str) -> str:
    return re.split("[A-Z]", name)[0]


def is_listed(name: str, patterns: dict[str, str]) -> bool:
    return any(fnmatchcase(name, pattern) for key in patterns for pattern in key.split())


class Table(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls) -> None:
        printed = subprocess.check_output([os.environ["PRINT_API_TABLE"]], text=True)
        rows = [line.split("\t") for line in printed.splitlines()]
        cls.rows = [row for row in rows if family_of(row[0]) in STATUS_TYPES]
        cls.modelled = {row[0] for row in cls.rows}
        text = "".join(clang(header, "-E", "-P", "-dD").stdout for header in FAMILIES_OF)
        function = r"Error_t\s+{0}\s*\(|CUresult\s+{0}\s*\(".format(r"((?:cu|hip)\w+)")
        cls.declared = {
            re.sub(r"_v\d+$|_spt$", "", "".join(name)) for name in re.findall(function, text)
        }
        cls.declared |= set(re.findall(r"ze_result_t\s+(zet?[A-Z]\w+)\s*\(", text))
        # Some functions are macros for another.
        cls.declared |= cls.modelled & set(re.findall(r"#define (cu\w+) cu", text))
        cls.missing = missing_from(
            cuda=int(re.findall(r"#define CUDA_VERSION (\d+)", text)[0]),
            hip=int(re.findall(r"#define HIP_VERSION_MAJOR (\d+)", text)[0]),
        )

    def test_each_row_names_a_real_function(self) -> None:
        self.assertGreater(len(self.modelled), 300)
        unknown = {n for n in self.modelled - self.declared if not is_listed(n, self.missing)}
        self.assertEqual(sorted(unknown), [])

    def test_each_row_has_the_real_parameters(self) -> None:
        wrong = []
        for header, families in FAMILIES_OF.items():
            casts = [
                (name, f"{STATUS_TYPES[family_of(name)]} (*)({', '.join(types)})")
                for name, kind, *types in self.rows
                if family_of(name) in families and name in self.declared
                if not (kind == "overload" and is_listed(name, OLDER_FORMS))
                if not is_listed(name, DIFFERENT)
            ]
            # A cast of a function's address compiles only if the types are exactly the same.
            source = header + "".join(
                f'#line 1 "{name}"\nauto row{index} = static_cast<{pointer}>(&{name});\n'
                for index, (name, pointer) in enumerate(casts)
            )
            result = clang(source, "-fsyntax-only", "-ferror-limit=0", "-fno-spell-checking")
            errors = re.findall(r"(?m)^.*\berror: .*", result.stderr)
            self.assertEqual(result.returncode != 0, bool(errors), result.stderr)
            wrong += errors
        self.assertEqual(wrong, [])

    def test_each_copy_memset_launch_or_sync_has_a_row_or_a_reason(self) -> None:
        work = set(filter(WORK.search, self.declared))
        self.assertGreater(len(work), 150)
        self.assertEqual(
            sorted(n for n in work - self.modelled if not is_listed(n, UNMODELLED)), []
        )

    def test_no_function_has_both_a_row_and_a_reason(self) -> None:
        self.assertEqual(sorted(n for n in self.modelled if is_listed(n, UNMODELLED)), [])


if __name__ == "__main__":
    unittest.main()
