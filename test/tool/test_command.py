"""The command line: its options, its output and its exit statuses."""

import re
import unittest

from linting import Finding
from project import CLEAN, LEAKY, UNCAPPED, ProjectTest

OFF_BY_DEFAULT = {"gpu-leaked-handle", "gpu-unrestored-device", "gpu-unused-suppression"}


class Output(ProjectTest):
    def test_a_clean_run_prints_only_a_summary(self) -> None:
        self.write("a.cpp", CLEAN)
        result = self.assert_finds([], "a.cpp")
        self.assertEqual(result.out, "")
        self.assertRegex(result.err, r"\Agpu-tidy: 0 findings in 1 file.*\n.* tests followed.*\n\Z")

    def test_a_finding_has_a_name_an_excerpt_the_way_out_and_a_remedy(self) -> None:
        lines = self.assert_finds(self.write("a.cpp", LEAKY), "a.cpp").out.splitlines()
        self.assertRegex(lines[0], r"^a\.cpp:5:3: warning: .*'context'.* \[gpu-leaked-context\]$")
        self.assertEqual(lines[1], "    5 | " + LEAKY.splitlines()[4])
        self.assertEqual(lines[2], "      |   ^")
        self.assertEqual(lines[3], "a.cpp:6:1: note: the test ends here")
        self.assertRegex(lines[-1], "note: .*'cuCtxDestroy'")

    def test_findings_are_sorted_and_given_once_whatever_the_jobs(self) -> None:
        expected = [f for name in "cab" for f in self.write(f"{name}.cpp", UNCAPPED)]
        serial = self.assert_finds(expected, "-j1", "c.cpp", ".", "./a.cpp")
        self.assertEqual(re.findall(r"(?m)^(\w)\.cpp.* warning", serial.out), ["a", "b", "c"])
        self.assertEqual(self.lint(".", "-j", "3").out, serial.out)

    def test_the_summary_counts_suppressed_findings(self) -> None:
        self.write("a.cpp", UNCAPPED.replace("expect: gpu-uncapped-pool", "uncapped-pool-ok"))
        self.assertIn("1 suppressed", self.assert_finds([], "a.cpp").err)

    def test_verbose_names_the_flags_source_and_the_missing_includes(self) -> None:
        expected = self.write("a.cpp", '#include "generated.h"\n' + UNCAPPED)
        bare = self.assert_finds(expected, "--verbose", "a.cpp").err
        self.assertIn("a.cpp: no compile command", bare)
        self.assertIn("a.cpp: missing includes: generated.h", bare)
        self.assertIn("the command line", self.lint("--verbose", "a.cpp", "--", "-DX").err)
        self.write_database("c++ -c a.cpp")
        self.assertIn("build/compile_commands.json", self.lint("--verbose", "a.cpp").err)

    def test_version_and_help(self) -> None:
        for option, text in ("--version", r"^gpu-tidy \d+\.\d+\.\d+\n$"), ("--help", "--strict"):
            self.assertRegex(self.assert_finds([], option).out, text)


class Selection(ProjectTest):
    def enabled(self, *arguments: str) -> set[str]:
        return set(re.findall(r"gpu-[a-z-]+", self.lint("--list-checks", *arguments).out))

    def test_a_check_that_is_off_must_be_named_in_full(self) -> None:
        defaults = self.enabled()
        self.assertEqual(len(defaults), 13)
        self.assertFalse(defaults & OFF_BY_DEFAULT)
        self.assertEqual(self.enabled("--checks=gpu-*"), defaults)
        named = self.enabled("--checks=" + ",".join(OFF_BY_DEFAULT))
        self.assertEqual(named, defaults | OFF_BY_DEFAULT)

    def test_a_checks_findings_do_not_depend_on_the_others(self) -> None:
        pool, context = self.write("a.cpp", UNCAPPED), self.write("b.cpp", LEAKY)
        self.assert_finds(pool + context, ".")
        self.assert_finds(pool, ".", "--checks=-*,gpu-uncapped-pool")
        self.assert_finds(context, ".", "--checks=-gpu-uncapped-*")

    def test_the_path_in_the_repository_tells_tests_from_library_code(self) -> None:
        source = "#include <cuda_runtime.h>\nvoid f() { cudaDeviceEnablePeerAccess(1, 0); }\n"
        for path in "src/a.cpp", "tests/a.cpp", "src/a_test.cpp":
            self.write(path, source)
        leaks = [Finding(p, 2, "gpu-leaked-peer-access") for p in ("src/a_test.cpp", "tests/a.cpp")]
        self.assert_finds(leaks, ".")
        self.root = self.root.rename(self.outside / "tests")
        self.assert_finds(leaks, ".")

    def test_shards_split_the_work_evenly_and_lose_nothing(self) -> None:
        expected = [f for n in range(7) for f in self.write(f"{n}.cpp", UNCAPPED)]
        shards = [self.lint(".", f"--shard={part}/3").findings for part in (1, 2, 3)]
        self.assertEqual(sorted(f for shard in shards for f in shard), expected)
        self.assertEqual(sorted(map(len, shards)), [2, 2, 3])


class Configuration(ProjectTest):
    def test_only_the_gpu_entries_count(self) -> None:
        expected = self.write("a.cpp", UNCAPPED)
        self.write("b.cpp", LEAKY)
        self.write(
            ".clang-tidy",
            "Checks: '-*,misc-*,-gpu-leaked-context'\nAnalyzeTemporaryDtors: false\n"
            "HeaderFilterRegex: nothing\nWarningsAsErrors: '*'\nExtraArgs: [-Dprops=]\n"
            "CheckOptions: {misc-other.Strict: perhaps}\n",
        )
        self.assert_finds(expected, ".")

    def test_the_nearest_file_wins_unless_it_inherits(self) -> None:
        self.write(".clang-tidy", "Checks: [-gpu-uncapped-pool]\n")
        self.write("own/.clang-tidy", "Checks: misc-*\n")
        self.write("inherits/.clang-tidy", "InheritParentConfig: true\n")
        found = {d: self.write(f"{d}/a.cpp", UNCAPPED) for d in ("own", "inherits", "plain")}
        self.assert_finds(found["own"], ".")
        self.assert_finds(found["plain"], "plain", "--checks=gpu-uncapped-pool")

    def test_strict_in_each_spelling(self) -> None:
        ending = "  ASSERT_EQ(cuCtxSynchronize(), CUDA_SUCCESS);\n  cuCtxDestroy(context);\n}"
        expected = self.write("a.cpp", LEAKY.replace("\n}", "\n" + ending))
        self.assert_finds([], "a.cpp")
        self.assert_finds(expected, "a.cpp", "--strict")
        for options in "{gpu-*.Strict: true}", "[{key: gpu-leaked-context.Strict, value: '1'}]":
            self.write(".clang-tidy", f"CheckOptions: {options}\n")
            self.assert_finds(expected, "a.cpp")

    def test_mistakes_are_named(self) -> None:
        self.write("a.cpp", UNCAPPED)
        for text, cause in {
            "Checks: [unclosed": "not valid YAML",
            "Checks: gpu-leaked-contxt": "gpu-leaked-contxt",
            "CheckOptions: {gpu-*.Strict: perhaps}": "true or false",
            "CheckOptions: {gpu-*.TestPaths: '('}": "regular expression",
            "CheckOptions: {gpu-*.Wrappers: mine=cuNothing}": "modelled functions",
            "CheckOptions: {gpu-leaked-pool.Strcit: true}": "Strcit",
            "CheckOptions: {gpu-*.Strcit: true}": "Strcit",
        }.items():
            with self.subTest(text):
                self.write(".clang-tidy", text)
                self.assert_refuses(cause, "a.cpp")


class BadCommandLine(ProjectTest):
    def test_one_line_and_status_2(self) -> None:
        self.write("a.cpp", UNCAPPED)
        self.write("notes.txt", "")
        for cause, *arguments in (
            ["no files"],
            ["absent.cpp", "a.cpp", "absent.cpp"],
            ["notes.txt", "notes.txt"],
            ["--frobnicate", "--frobnicate", "a.cpp"],
            ["many", "-j", "many", "a.cpp"],
            ["soon", "--timeout=soon", "a.cpp"],
            ["gpu-nothing", "--checks=gpu-nothing", "a.cpp"],
            ["--shard", "--shard=0/2", "a.cpp"],
            ["--shard", "--shard=3/2", "a.cpp"],
            ["--shard", "--shard=1", "a.cpp"],
        ):
            with self.subTest(arguments):
                self.assert_refuses(cause, *arguments)


if __name__ == "__main__":
    unittest.main()
