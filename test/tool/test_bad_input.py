"""Untidy files lose no finding, and hopeless ones get a message that names the cause."""

from __future__ import annotations

import codecs
import random
import unittest

from big_test import big_test
from project import LEAKY, UNCAPPED, ProjectTest

BOTH = UNCAPPED + LEAKY


def leaking_after(prelude: str, statements: str) -> str:
    return prelude + LEAKY.replace("\n}", f"\n  {statements}\n}}")


class Untidy(ProjectTest):
    def test_encodings_and_line_ends(self) -> None:
        spliced = BOTH.replace("void makes", "#define TWO \\\n  2\nvoid makes")
        marked = BOTH + "void f() {\n  // uncapped-pool-ok\n  CUmemPoolProps props{};\n}\n"
        files = {
            "crlf.cpp": spliced.replace("\n", "\r\n").encode(),
            "crlf_marker.cpp": marked.replace("\n", "\r\n").encode(),
            "bom.cpp": codecs.BOM_UTF8 + BOTH.encode(),
            "latin1.cpp": BOTH.replace("// ", "// déjà vu, ").encode("latin-1"),
            "no_last_newline.cpp": BOTH.rstrip().encode(),
            "tabs.cpp": BOTH.replace("  ", "\t").encode(),
        }
        self.assert_finds([f for name, data in files.items() for f in self.write(name, data)], ".")

    def test_spaces_and_accents_in_paths(self) -> None:
        self.root = self.root.rename(self.outside / "mon dépôt")
        self.write("en-têtes/aide é.h", "#define OPEN cuCtxCreate\n")
        source = '#include "aide é.h"\n' + LEAKY.replace("cuCtxCreate", "OPEN")
        expected = self.write("mes tests/écrit à la main.cpp", source)
        self.assert_finds(expected, "mes tests")

    def test_symbolic_links(self) -> None:
        expected = self.write("src/a.cpp", LEAKY)
        for link, target in {
            "up": "..",
            "self.cpp": "self.cpp",
            "dangling.cpp": "absent.cpp",
            "again.cpp": "a.cpp",
        }.items():
            (self.root / "src" / link).symlink_to(target)
        self.assert_finds(expected, ".")

    def test_a_half_written_function(self) -> None:
        for half in "void f() {\n  if (", "void f(int a,", 'void f() { foo(1, "':
            with self.subTest(half):
                self.assert_finds(self.write("a.cpp", BOTH + half), "a.cpp")

    def test_a_half_written_function_in_front(self) -> None:
        source = UNCAPPED + "void f() {\n  for (int i = 0;\n}\n" + LEAKY
        self.assert_finds(self.write("a.cpp", source), "a.cpp")


class Hopeless(ProjectTest):
    def assert_not_analysed(self, contents: str | bytes, cause: str) -> None:
        self.write("bad.cpp", contents)
        good = self.write("good.cpp", UNCAPPED)
        result = self.lint(".")
        self.assertEqual(result.status, 1, result.err)
        self.assertIn(good[0], result.findings)
        self.assertRegex(result.out, rf"(?m)warning: .*{cause}.* \[gpu-not-analysed\]$")

    def test_utf16(self) -> None:
        self.assert_not_analysed(LEAKY.encode("utf-16"), "UTF-16")

    def test_binary(self) -> None:
        self.assert_not_analysed(b"\x7fELF\0" + random.Random(1).randbytes(50_000), "binary")

    def test_a_comment_that_is_not_closed(self) -> None:
        self.assert_not_analysed(LEAKY + "/* open", "comment")

    def test_an_include_cycle(self) -> None:
        self.write("a.h", '#include "b.h"\n#include "b.h"\n')
        self.write("b.h", '#include "a.h"\n#include "a.h"\n')
        self.assert_not_analysed('#include "a.h"\n' + LEAKY, "cycle")

    def test_nested_brackets(self) -> None:
        for opener, closer in "()", "{}", "[]":
            with self.subTest(opener):
                nest = f"int x = {opener * 50_000}1{closer * 50_000};"
                self.assert_not_analysed(leaking_after("", nest), "brackets")

    def test_calls_nest_past_the_budget(self) -> None:
        chain = "void f0(CUcontext c) { cuCtxDestroy(c); }\n" + "".join(
            f"void f{n + 1}(CUcontext c) {{ f{n}(c); }}\n" for n in range(1000)
        )
        source = leaking_after("#include <cuda.h>\n" + chain, "f1000(context);")
        self.assert_not_analysed(source, "because")

    def test_steps_run_past_the_budget(self) -> None:
        tree = "void f0() { cuCtxSynchronize(); }\n" + "".join(
            f"void f{n + 1}() {{ f{n}(); f{n}(); }}\n" for n in range(40)
        )
        self.assert_not_analysed(leaking_after("#include <cuda.h>\n" + tree, "f40();"), "because")

    def test_entangled_arithmetic_hides_no_leak(self) -> None:
        pairs = range(40)
        steps = "".join(f"if (flag({n})) a[{n}] = true;" for n in pairs)
        steps += "".join(f"if (flag({n + 40})) b[{n}] = true;" for n in pairs)
        steps += "".join(f"if (a[{n}] && b[{n}]) any = true;" for n in pairs)
        body = "bool a[40] = {}, b[40] = {}, any = false;" + steps + "if (any) cuCtxSynchronize();"
        self.write("t_test.cpp", leaking_after("#include <cuda.h>\nbool flag(int);\n", body))
        result = self.lint("--coverage", "t_test.cpp")
        self.assertEqual([each.check for each in result.findings], ["gpu-leaked-context"])
        self.assertIn("too many paths", result.out + result.err)

    def assert_fails_alone(self, contents: str, cause: str, *options: str) -> None:
        self.write("bad.cpp", contents)
        good = self.write("good.cpp", UNCAPPED)
        # This fills the cache, which a short timeout leaves no time for.
        self.assert_finds(good, "good.cpp")
        result = self.lint(".", *options)
        self.assertEqual((result.status, result.findings), (2, good), result.err)
        self.assertRegex(result.err, rf"'bad\.cpp' was not analysed: .*{cause}")

    def test_a_hang_loses_no_other_file(self) -> None:
        macros = "#define M0\n" + "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(36))
        self.assert_fails_alone(leaking_after(macros, "M36"), "--timeout", "--timeout=3")

    def test_a_crash_loses_no_other_file(self) -> None:
        # Clang's parser recurses once for each operator, and overflows its stack.
        self.assert_fails_alone(leaking_after("", f"int x = {'!' * 1_000_000}1;"), "crashed")


class Large(ProjectTest):
    def test_recursion_and_long_loops_are_analysed(self) -> None:
        prelude = "int spin(int n) { return n ? spin(n - 1) + spin(n - 2) : 0; }\n"
        loops = "for (long i = 0; i < 1L << 40; ++i) for (int j = 0; j < 9999; ++j) spin(j);"
        self.assert_finds(self.write("a.cpp", leaking_after(prelude, loops)), "a.cpp")

    def test_a_big_test_is_analysed_in_full(self) -> None:
        self.write("a.cpp", big_test())
        self.assert_finds([], "a.cpp", "--strict")

    def test_one_leak_in_a_big_test_is_found(self) -> None:
        for pair in 0, 6, 9:
            with self.subTest(pair):
                expected = self.write("a.cpp", big_test(leaking_pair=pair))
                self.assertEqual(len(expected), 1)
                self.assert_finds(expected, "a.cpp")


if __name__ == "__main__":
    unittest.main()
