"""Compile databases: finding them, translating their commands, and trusting them with nothing."""

import json
import unittest

from linting import Finding
from project import CUDA_INCLUDE, UNCAPPED, ProjectTest

# The cap is lost only when the flags arrive.
NEEDS_A_FLAG = """\
#include <cuda.h>
void makesAPool() {
  CUmemPoolProps props{};  // expect: gpu-uncapped-pool
#if MODE != 7
  props.maxSize = 1;
#endif
}
"""
CXX = f"c++ -isystem {CUDA_INCLUDE}"
BAD_NVCC = "nvcc --options-file absent.rsp -c a.cpp"


def behind(*conditions: str) -> str:
    """One finding under each condition."""
    return "#include <cuda.h>\n" + "".join(
        f"#if {condition}\nCUmemPoolProps p{i}{{}};  // expect: gpu-uncapped-pool\n#endif\n"
        for i, condition in enumerate(conditions)
    )


class Discovery(ProjectTest):
    def test_in_a_usual_folder(self) -> None:
        self.write_database(f"{CXX} -DMODE=7 -c a.cpp")
        self.assert_finds(self.write("a.cpp", NEEDS_A_FLAG), "a.cpp")

    def test_named_with_p(self) -> None:
        self.write_database(f"{CXX} -DMODE=1 -c a.cpp")
        self.write_database(f"{CXX} -DMODE=7 -c a.cpp", folder="elsewhere")
        self.assert_finds(self.write("a.cpp", NEEDS_A_FLAG), "a.cpp", "-p", "elsewhere")

    def test_flags_on_the_command_line_win(self) -> None:
        self.write_database(f"{CXX} -DMODE=7 -c a.cpp")
        self.write("a.cpp", NEEDS_A_FLAG)
        self.assert_finds([], "a.cpp", "--", "-DMODE=1")

    def test_a_file_listed_twice_is_analysed_once_and_one_not_listed_too(self) -> None:
        self.write_database(f"{CXX} -c a.cpp", f"{CXX} -DAGAIN -c ./a.cpp")
        expected = self.write("a.cpp", UNCAPPED) + self.write("b.cpp", UNCAPPED)
        self.assertIn("2 parsed", self.assert_finds(expected, ".").err)

    def test_inactive_branches_are_skipped(self) -> None:
        expected = self.write("a.cpp", f"#ifdef OPTIONAL\n{UNCAPPED}#endif\n")
        self.assert_finds(expected, "a.cpp")
        self.write_database(f"{CXX} -c a.cpp")
        self.assert_finds([], "a.cpp")

    def test_headers_with_no_cap_field_leave_nothing_to_report(self) -> None:
        self.write(
            "old/cuda.h",
            "typedef struct CUmemPoolProps_st { int allocType; } CUmemPoolProps;\n"
            'extern "C" int cuMemPoolCreate(void **, const CUmemPoolProps *);\n',
        )
        creates = "void *pool; cuMemPoolCreate(&pool, &props);  // leaked-pool-ok\n}"
        self.write("a.cpp", UNCAPPED.replace("\n}", "\n" + creates))
        self.assert_finds([], "a.cpp", "--", "-isystem", "old")

    def test_an_unreadable_database_is_named(self) -> None:
        self.write("a.cpp", UNCAPPED)
        self.assert_refuses("absent", "a.cpp", "-p", "absent")
        for text in "", "[{", '{"file": 1}', '[{"file": "a.cpp"}]', "\0\1":
            with self.subTest(text):
                self.write("build/compile_commands.json", text)
                self.assert_refuses("compile_commands.json", "a.cpp", "-p", "build")

    def test_one_that_nobody_named_costs_a_line_and_only_if_it_is_needed(self) -> None:
        expected = self.write("a.cpp", UNCAPPED)
        self.write("b.py", "import os\n")
        for text in "[{", json.dumps([{"directory": "..", "file": "a.cpp", "command": BAD_NVCC}]):
            with self.subTest(text):
                self.write("build/compile_commands.json", text)
                self.assertEqual(self.assert_finds(expected, ".").err.count("commands.json"), 1)
                self.assertNotIn("commands.json", self.assert_finds([], "b.py").err)


class Translation(ProjectTest):
    def exported(self, command: str) -> list[str]:
        self.write_database(command)
        self.assert_finds([], "--export-compile-commands", "clean.json")
        (entry,) = json.loads((self.root / "clean.json").read_text())
        return entry["arguments"]

    def test_nvcc_options_have_nvccs_arities(self) -> None:
        self.write("inner.rsp", "-DINNER")
        self.write("outer.rsp", '-I"with space" --options-file inner.rsp')
        arguments = self.exported(
            "ccache nvcc -G -t 4 -Werror all-warnings -isystem=sys -Ione,two -DA=1,B "
            "-optf outer.rsp -Xcompiler=-DHOST,-fPIC -gencode arch=compute_90,code=sm_90 "
            "-std=c++17 -x cu -o a.o -c a.cu"
        )
        folders = [f"-I{self.root}/{name}" for name in ("one", "two", "with space")]
        for wanted in *folders, f"-isystem{self.root}/sys", "-DA=1", "-DB", "-DINNER", "-DHOST":
            self.assertIn(wanted, arguments)
        for dropped in "-G", "-t", "4", "all-warnings", "-gencode", "-o", "a.o":
            self.assertNotIn(dropped, arguments)

    def test_a_missing_options_file_is_named(self) -> None:
        self.write("a.cu", UNCAPPED)
        self.write_database("nvcc --options-file absent.rsp -c a.cu")
        self.assert_refuses("absent.rsp", "a.cu", "-p", "build")

    def test_nvccs_macros_behind_any_launcher(self) -> None:
        expected = self.write(
            "a.cu",
            behind(
                "defined(__NVCC__) && defined(__CUDACC__) && __CUDACC_VER_MAJOR__ >= 12",
                "defined(__CUDACC_RDC__) && defined(__CUDACC_RELAXED_CONSTEXPR__)",
                "__CUDA_ARCH_LIST__ == 900 && _OPENMP && !defined(__CUDACC_DEBUG__)",
            ),
        )
        for launcher in "", "cmake -E env A=gcc sccache", "nice -n 5":
            with self.subTest(launcher):
                flags = "-rdc=true --expt-relaxed-constexpr -arch sm_90 -fopenmp"
                self.write_database(f"{launcher} nvcc -ccbin g++ {flags} -c a.cu")
                self.assert_finds(expected, "a.cu")

    def test_nvcc_defines_less_in_host_code(self) -> None:
        condition = "defined(__NVCC__) && !defined(__CUDACC__) && !defined(__CUDACC_RDC__)"
        self.write_database("nvcc -dc -c a.cpp")
        self.assert_finds(self.write("a.cpp", behind(condition)), "a.cpp")

    def test_hipccs_macros(self) -> None:
        condition = "__HIP__ && __HIPCC__ && defined(__HIP_PLATFORM_AMD__) && __CLANG_RDC__"
        self.write_database("env hipcc -fgpu-rdc -c a.cpp")
        self.assert_finds(self.write("a.cpp", behind(condition)), "a.cpp")

    def test_nvccs_options_on_the_command_line(self) -> None:
        expected = self.write("a.cu", behind("A && B"))
        for flags in (
            "-Xcompiler -DA,-DB",
            "-G -DA,B",
            "-x cu -Werror -DA -DB",
            "--default-stream per-thread -DA -t 4 -DB",
            "nvcc -DA,B",
        ):
            with self.subTest(flags):
                self.assert_finds(expected, "a.cu", "--", *flags.split())

    def test_the_per_thread_default_stream(self) -> None:
        self.write(
            "a.cu",
            "void copies(void *target, void *source) {\n"
            "  cudaSetDevice(0); cudaMalloc(&source, 4); cudaMemset(source, 0, 4);\n"
            "  cudaSetDevice(1); cudaMemcpyAsync(target, source, 4, cudaMemcpyDefault, 0);\n}\n",
        )
        nvcc = CUDA_INCLUDE.parent / "bin/nvcc"
        self.write_database(f"{nvcc} -c a.cu")
        self.assert_finds([], "a.cu")
        self.write_database(f"{nvcc} --default-stream per-thread -c a.cu")
        self.assert_finds([Finding("a.cu", 3, "gpu-unsynced-peer-read")], "a.cu")

    def test_hipcc_compiles_cxx_files_as_hip(self) -> None:
        expected = self.write(
            "a.cpp",
            "#include <hip/hip_runtime.h>\n"
            "__global__ void fill(int *data) { *data = 1; }\n"
            "int reads(int *data) {\n"
            "  hipMallocManaged(&data, 4); fill<<<1, 1>>>(data);\n"
            "  return *data;  // expect: gpu-unsynced-host-read\n}\n",
        )
        self.write_database("hipcc --offload-arch=gfx90a -c a.cpp")
        self.assert_finds(expected, "a.cpp")

    def test_there_must_be_a_database_to_export(self) -> None:
        self.assert_refuses("compile_commands.json", "--export-compile-commands", "clean.json")


class AllowList(ProjectTest):
    """Were a plugin flag obeyed, the missing library would be an error."""

    def setUp(self) -> None:
        super().setUp()
        self.expected = self.write("a.cpp", UNCAPPED)
        out = self.outside / "written"
        self.flags = (
            f"-fplugin=absent.so -fpass-plugin=absent.so -Xclang -load -Xclang absent.so "
            f"-o {out}.o -MD -MF {out}.d -MJ {out}.json -Wp,-MD,{out}.dep -ftime-trace={out}.trace "
            f"--serialize-diagnostics {out}.dia -Xclang -dependency-file -Xclang {out}.x "
            f"-fmodules -fmodules-cache-path={out}.modules -save-temps --config=absent.cfg"
        )

    def assert_harmless(self, *arguments: str) -> None:
        before = set(self.outside.rglob("*"))
        result = self.assert_finds(self.expected, "a.cpp", "--verbose", *arguments)
        self.assertNotRegex(result.err, "absent|written")
        self.assertEqual(set(self.outside.rglob("*")), before)

    def test_database(self) -> None:
        self.write_database(f"{CXX} {self.flags} -c a.cpp")
        self.assert_harmless()

    def test_response_file(self) -> None:
        self.write("flags.rsp", self.flags)
        self.write_database(f"{CXX} @flags.rsp -c a.cpp")
        self.assert_harmless()

    def test_host_options_of_nvcc(self) -> None:
        self.write_database(f"nvcc -Xcompiler '{self.flags}' -c a.cpp")
        self.assert_harmless()

    def test_clang_tidy_file(self) -> None:
        self.write(".clang-tidy", json.dumps({"ExtraArgs": self.flags.split()}))
        self.assert_harmless()

    def test_the_databases_compiler_is_not_run(self) -> None:
        self.write("bin/nvcc", f"#!/bin/sh\ntouch {self.outside}/ran\n")
        (self.root / "bin/nvcc").chmod(0o755)
        self.write_database(f"{self.root}/bin/nvcc -c a.cpp")
        self.assert_harmless()

    def test_the_export_is_clean_too(self) -> None:
        self.write_database(f"{CXX} {self.flags} -c a.cpp")
        self.assert_finds([], "--export-compile-commands", "clean.json")
        self.assertNotRegex((self.root / "clean.json").read_text(), "absent|written")


if __name__ == "__main__":
    unittest.main()
