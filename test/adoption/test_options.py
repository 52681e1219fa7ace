import re
from pathlib import Path

from project import BUILD, INCLUDE, SOURCE, ProjectTest, uncapped


class OptionTest(ProjectTest):
    def test_explain_prints_the_page(self) -> None:
        page = (SOURCE / "docs/checks/gpu-leaked-pool.md").read_text()
        for name in ["gpu-leaked-pool", "leaked-pool"]:
            self.assertEqual(self.lint("--explain", name, status=0).stdout, page)

    def test_exclude(self) -> None:
        files = ["a.cu", "tests/b.cu", "tests/old/c.cu"]
        for name in files:
            self.write(name, INCLUDE + uncapped())
        for glob, kept in [("./tests/", 1), ("old", 2), ("tests/*/c.cu", 2), ("{b,c}.cu", 1)]:
            for paths in [["."], files]:
                found = self.findings("--exclude", glob, *paths)
                self.assertEqual([finding["path"] for finding in found], files[:kept])

    def test_compiler_flag_may_precede_paths(self) -> None:
        self.write("a.cu", f"{INCLUDE}#if LEVEL == 7\n{uncapped()}#endif\n")
        self.lint("--compiler-flag=-DLEVEL=7", "a.cu")
        self.lint("--compiler-flag=-DLEVEL=6", "a.cu", status=0)

    def test_a_file_name_is_never_an_option(self) -> None:
        names = ["--write-baseline=a.cu", "@b.cu"]
        for name in names:
            self.write(name, INCLUDE + uncapped())
        self.assertEqual([finding["path"] for finding in self.findings(*names)], names)

    def test_bad_values_get_one_line(self) -> None:
        for option in ["--explain=gpu-typo", "--checks=gpu-typo", "--format=xml", "--exclude=[a"]:
            self.assert_refused(option, ".", naming=option.split("=")[1])
        self.assert_refused("--baseline=", ".", naming="--baseline")
        self.assert_refused("no\nsuch.cu", naming="no\\x0asuch.cu")

    def test_lost_output_is_a_failure(self) -> None:
        done = self.call("sh", "-c", "gpu-tidy --format=json . >/dev/full", status=2)
        self.assertIn("cannot write the output", done.stderr)

    def test_every_option_is_documented(self) -> None:
        options = set(re.findall(r"^  (--?[a-z-]+)", self.lint("--help", status=0).stdout, re.M))
        page = (SOURCE / "docs/options.md").read_text()
        self.assertIn("--fix", options)
        self.assertEqual({o for o in options if f"`{o}" not in page} - {"--help-list"}, set())

    def test_an_installation_can_be_moved(self) -> None:
        self.call("cmake", "--install", BUILD, "--component=lint", "--prefix", self.outside / "a")
        moved = (self.outside / "a").rename(self.outside / "b")
        command = moved / "bin/gpu-tidy"
        plugin = Path(self.call(command, "--plugin-path").stdout.strip())
        self.assertEqual(plugin, moved / "lib/libgpu-tidy.so")
        self.write("a.cu", INCLUDE + uncapped())
        self.call(command, ".", status=1)
        self.assertNotRegex(self.call("ldd", command).stdout, r"LLVM|clang|cuda|stdc\+\+")
        plugin.unlink()
        self.assertIn(str(plugin), self.call(command, "--plugin-path", status=2).stderr)
