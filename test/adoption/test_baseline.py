from project import INCLUDE, ProjectTest, uncapped

HEADING = "# gpu-tidy baseline, format 1\n"


class BaselineTest(ProjectTest):
    def accept(self, code: str) -> None:
        self.write("tests/a.cu", INCLUDE + code)
        self.lint("--write-baseline", "known", ".", status=0)

    def test_is_sorted_text(self) -> None:
        self.accept(uncapped("z") + uncapped("a", "first") + "cudaMemPoolProps spare{};\n")
        self.assertEqual(
            self.read("known"),
            HEADING + "tests/a.cu\tgpu-uncapped-pool\t-\tspare\n"
            "tests/a.cu\tgpu-uncapped-pool\ta\tfirst\n"
            "tests/a.cu\tgpu-uncapped-pool\tz\tprops\n",
        )

    def test_names_tests_as_their_authors_do(self) -> None:
        body = uncapped().removeprefix("void f()")
        self.write("a.cu", f"{INCLUDE}#include <gtest/gtest.h>\nTEST(Suite, Name){body}")
        self.write("b.cu", f'{INCLUDE}#include <catch2/catch.hpp>\nTEST_CASE("a b", "[t]"){body}')
        self.write(
            "c.cu", f"{INCLUDE}namespace n {{ namespace {{ struct S {{ void m(){body}}};}}}}"
        )
        self.write("d.cu", f"{INCLUDE}UNKNOWN_TEST(Mine){body}")
        functions = [finding["function"] for finding in self.findings(".")]
        self.assertEqual(functions, ["Suite.Name", "a b", "n::S::m", "Mine"])

    def test_survives_moved_lines_another_folder_and_other_line_ends(self) -> None:
        self.accept(uncapped("f") + uncapped("g"))
        self.write("tests/a.cu", INCLUDE + "\n\n" + uncapped("g") + "\n" + uncapped("f"))
        self.write("known", self.read("known").replace("\n", "\r\n"))
        done = self.lint("--baseline=../known", "a.cu", status=0, folder="tests")
        self.assertIn("2 in the baseline", done.stderr)

    def test_reports_a_new_finding_that_replaces_an_old_one(self) -> None:
        self.accept(uncapped("f") + uncapped("g"))
        self.write("tests/a.cu", INCLUDE + uncapped("new_one") + uncapped("f"))
        self.assertEqual(
            [f["function"] for f in self.findings("--baseline=known", ".")], ["new_one"]
        )

    def test_counts_findings_with_one_key(self) -> None:
        block = uncapped().removeprefix("void f()")
        self.accept(f"void f() {{{block}}}")
        self.write("tests/a.cu", f"{INCLUDE}void f() {{{block}{block}}}")
        self.assertIn("accepts 1 of the 2", self.lint("--baseline=known", ".").stdout)

    def test_keeps_odd_paths_on_one_line(self) -> None:
        self.write("100%/a\tb\nc.cu", INCLUDE + uncapped())
        self.lint("--write-baseline=100%/known", ".", status=0)
        self.assertEqual(self.read("100%/known").count("\n"), 2)
        self.lint("--baseline=100%/known", ".", status=0)

    def test_opens_with_a_byte_order_mark(self) -> None:
        self.accept(uncapped())
        plain = self.read("known")
        self.write("known", "\ufeff" + plain)
        self.lint("--baseline=known", ".", status=0)
        self.lint("--write-baseline=known", ".", status=0)
        self.assertEqual(self.read("known"), plain)

    def test_a_partial_run_keeps_what_it_did_not_lint(self) -> None:
        def paths_after(*arguments: str) -> list[str]:
            self.lint("--write-baseline=known", *arguments, status=0)
            return [line.split("\t")[0] for line in self.read("known").splitlines()[1:]]

        names = ["one/fixed.cu", "one/gone.cu", "one/kept.cu", "shared.h", "two/gone.cu"]
        for name in names:
            self.write(name, INCLUDE + uncapped())
        self.assertEqual(paths_after("."), names)
        self.write("one/fixed.cu", '#include "../shared.h"\n')
        for name in "one/gone.cu", "two/gone.cu":
            (self.root / name).unlink()
        self.assertEqual(paths_after("--checks=-gpu-uncapped-pool", "one/fixed.cu"), names)
        self.assertEqual(paths_after("--exclude=kept.cu", "one"), names[2:])
        self.assertEqual(paths_after("."), names[2:4])

    def test_refuses_a_bad_baseline(self) -> None:
        self.assert_refused("--baseline=known", ".", naming="cannot read 'known'")
        for text, naming in [
            ("", "does not start with"),
            ("\udcff\udcfe#\0", "UTF-16"),
            (HEADING.replace("1", "2"), "has format 2"),
            (HEADING + "<<<<<<< HEAD\n", "'known': line 2"),
            (HEADING + "a.cu\tgpu-typo\tf\tv\n", "gpu-typo"),
        ]:
            self.write("known", text)
            self.assert_refused("--baseline=known", ".", naming=naming)

    def test_loses_nothing(self) -> None:
        self.accept(uncapped())
        before = self.read("known"), self.read("tests/a.cu")
        self.assert_refused("--write-baseline", "tests/a.cu", ".", naming="not a baseline")
        self.assert_refused("--write-baseline=known", "--shard=1/2", ".", naming="--shard")
        self.assert_refused("--write-baseline=absent/known", ".", naming="absent/known")
        self.write(".clang-tidy", "Checks: [")
        self.assert_refused("--write-baseline=known", ".", naming=".clang-tidy")
        self.assertEqual((self.read("known"), self.read("tests/a.cu")), before)
