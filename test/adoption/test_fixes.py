from project import BUILD, CUDA_INCLUDE, INCLUDE, ProjectTest, uncapped

PRELUDE = (
    INCLUDE + "#include <string.h>\n"
    "typedef struct cudaMemPoolProps P;\n"
    "static void use(const P *p) {\n"
    "  cudaMemPool_t pool;\n  cudaMemPoolCreate(&pool, p);\n  cudaMemPoolDestroy(pool);\n}\n"
)
PINNED = "cudaMemAllocationTypePinned"
POSITIONAL = f"{PINNED}, cudaMemHandleTypeNone, {{}}, nullptr"

# A fix puts what follows the bar in the place of what precedes it.
FIXABLE = [
    "void f() {\n\tP p{};  // why«|\n\tp.maxSize = 64;»\n\tuse(&p);\n}",
    "void f() { P a{}, b{};«| a.maxSize = 64; b.maxSize = 64;» use(&a); use(&b); }",
    "void f() { P p; memset(&p, 0, sizeof p);«| p.maxSize = 64;» use(&p); }",
    "void f() { P p{}; p.maxSize = 1; use(&p); p = P{};«| p.maxSize = 64;» use(&p); }",
    "void f() { P p{}; p.maxSize = «0|64»; use(&p); }",
    "void f() { auto *p = new P();«| p->maxSize = 64;» use(p); delete p; }",
    "template <int> void t() { P p{};«| p.maxSize = 64;» use(&p); }\nvoid f() { t<1>(); t<2>(); }",
    "#define RUN(x) x\nvoid f() { RUN({ P p{};«| p.maxSize = 64;» use(&p); }) }",
    "static P p«| = {.maxSize = 64}»;\nvoid f() { use(&p); }",
    "const P p{«|.maxSize = 64»};\nvoid f() { use(&p); }",
    f"const P p = {{.allocType = {PINNED}«|, .maxSize = 64»,}};\nvoid f() {{ use(&p); }}",
    "const P p = {«|.maxSize = 64, ».reserved = {}};\nvoid f() { use(&p); }",
    f"const P p = {{{POSITIONAL}«|, 64»}};\nvoid f() {{ use(&p); }}",
    f"const P p = {{{POSITIONAL}, «0|64»}};\nvoid f() {{ use(&p); }}",
    "struct S { P p{«|.maxSize = 64»}; };\nvoid f() { S s; use(&s.p); }",
    "void f() { P a{«|.maxSize = 64»}, b = a; use(&b); }",
    "P a{«|.maxSize = 64»}, b«| = {.maxSize = 64}»;\nvoid f() { use(&a); use(&b); }",
    "#define ONE(x) x\nvoid f() { ONE(const P p{«|.maxSize = 64»}); use(&p); }",
    "void f() { if (P p{«|.maxSize = 64»}; true) use(&p); }",
]
UNFIXABLE = [
    "#define MAKE do { P p{}; use(&p); } while (0)\nvoid f() { MAKE; }",
    "void f() { P p[2]{}; use(&p[1]); }",
    "void f(bool b) { P p{}; p.maxSize = 1; if (b) memset(&p, 0, sizeof p); use(&p); }",
    "const int kDefault = 0;\nvoid f() { P p{}; p.maxSize = kDefault; use(&p); }",
]
FIX = ("--fix", "--pool-cap=64")


def side(case: str, which: int) -> str:
    text, *marked = case.split("«")
    for part in marked:
        edit, rest = part.split("»")
        text += edit.split("|")[which] + rest
    return PRELUDE + text + "\n"


class FixTest(ProjectTest):
    def write_cases(self, cases: list[str]) -> list[str]:
        return [self.write(f"{i}.cpp", side(case, 0)).name for i, case in enumerate(cases)]

    def assert_fixed(self, cases: list[str]) -> None:
        for i, case in enumerate(cases):
            with self.subTest(case):
                self.assertEqual(self.read(f"{i}.cpp"), side(case, 1))

    def test_leaves_clean_code_that_compiles_and_then_changes_nothing(self) -> None:
        files = self.write_cases(FIXABLE)
        for _ in range(2):
            self.lint(*FIX, ".", status=0)
            self.assert_fixed(FIXABLE)
        self.call("c++", "-std=c++17", "-fsyntax-only", "-isystem", CUDA_INCLUDE, *files)

    def test_plugin_makes_the_same_edits(self) -> None:
        files = self.write_cases(FIXABLE)
        self.write(".clang-tidy", "Checks: -*,gpu-*\nCheckOptions: {gpu-uncapped-pool.PoolCap: 64}")
        plugin = BUILD / "lib/libgpu-tidy.so"
        self.call("clang-tidy-22", f"-load={plugin}", "-fix", *files, "--", f"-I{CUDA_INCLUDE}")
        self.assert_fixed(FIXABLE)

    def test_diff_writes_nothing_and_applies(self) -> None:
        self.write_cases(FIXABLE)
        odd, many = 'a "b"\n.cu', INCLUDE + uncapped("f") + "\n" * 9 + uncapped("g").rstrip()
        self.write(odd, many)
        self.write("../patch", self.lint("--diff", "--pool-cap=64", ".").stdout)
        self.assertEqual(self.read(odd), many)
        self.call("git", "apply", "../patch")
        self.assert_fixed(FIXABLE)
        self.lint(".", status=0)

    def test_says_what_it_cannot_fix(self) -> None:
        self.write_cases(UNFIXABLE)
        done = self.lint(*FIX, ".")
        self.assertEqual(done.stdout.count("there is no automatic fix"), len(UNFIXABLE))
        self.assert_fixed(UNFIXABLE)

    def test_fixes_c(self) -> None:
        case = "static const P p = {«0|.maxSize = 64»};\nvoid f(void) { use(&p); }"
        self.write("a.c", side(case, 0))
        self.lint(*FIX, ".", status=0)
        self.assertEqual(self.read("a.c"), side(case, 1))
        self.call("cc", "-fsyntax-only", "-isystem", CUDA_INCLUDE, "a.c")

    def test_keeps_line_ends_bytes_and_mode(self) -> None:
        code = ("\ufeff" + INCLUDE + uncapped(comment=" // \udce9")).replace("\n", "\r\n")
        path = self.write("100%/a.cu", code)
        path.chmod(0o750)
        self.lint("--fix", "--pool-cap=2MiB", ".", status=0)
        capped = code.replace("\udce9", "\udce9\r\n  props.maxSize = 2ULL << 20;")
        self.assertEqual(self.read("100%/a.cu"), capped)
        self.assertEqual(path.stat().st_mode & 0o777, 0o750)

    def test_fixes_a_shared_header_once(self) -> None:
        self.write("pool.h", INCLUDE + "inline " + uncapped("make"))
        for name in "ab":
            self.write(f"{name}.cu", '#include "pool.h"\nvoid f() { make(); }\n')
        self.lint(*FIX, ".", status=0)
        self.assertEqual(self.read("pool.h").count("maxSize"), 1)

    def test_fixes_beside_a_half_written_function(self) -> None:
        self.write("a.cu", INCLUDE + "void half() {\n  if (x) {\n\n" + uncapped())
        self.lint(*FIX, ".", status=0)
        self.assertIn("props{};\n  props.maxSize = 64;\n", self.read("a.cu"))

    def test_uses_a_constant_only_where_it_is_declared(self) -> None:
        for cap, declaration in [
            ("my::kCap", "namespace my { const int kCap = 64; }\n"),
            ("CAP", "#define CAP 64\n"),
        ]:
            self.write("a.cu", INCLUDE + uncapped("early") + declaration + uncapped("late", "p"))
            done = self.lint("--fix", f"--pool-cap={cap}", ".")
            self.assertIn(f"'{cap}' is not declared here", done.stdout)
            self.assertNotIn("props.maxSize", self.read("a.cu"))
            self.assertIn(f"p.maxSize = {cap};", self.read("a.cu"))

    def test_refuses_and_changes_nothing(self) -> None:
        code = INCLUDE + uncapped()
        self.write("a.cu", code)
        self.assert_refused("--fix", ".", naming="--pool-cap")
        for cap in ["0", "-1", "1TB", "99999999999G", "f()"]:
            self.assert_refused("--fix", f"--pool-cap={cap}", ".", naming=cap)
        self.write("z.cu", code).chmod(0o444)
        self.assert_refused(*FIX, ".", naming="cannot write 'z.cu'")
        (self.root / "z.cu").unlink()
        (self.root / "z.cu").symlink_to(self.write("../elsewhere.cu", code))
        self.assert_refused(*FIX, ".", naming="outside the repository")
        self.assertEqual([self.read("a.cu"), self.read("z.cu")], [code, code])
        self.assertEqual(sorted(p.name for p in self.root.iterdir()), [".git", "a.cu", "z.cu"])
