import shutil
import unittest

from project import INCLUDE, SOURCE, ProjectTest, recipes, uncapped


@unittest.skipUnless(shutil.which("pre-commit"), "needs pre-commit")
class SystemHookTest(ProjectTest):
    def install(self, settings: str = "") -> None:
        hooks = self.write("../hooks/.pre-commit-hooks.yaml", "").parent
        shutil.copy(SOURCE / ".pre-commit-hooks.yaml", hooks)
        script = "git init -qb main && git add . && git commit -qm hooks"
        self.call("sh", "-c", script, folder="../hooks")
        recipe = recipes("pre-commit.md", "yaml")[0].replace("<gpu-tidy's git URL>", str(hooks))
        self.write(".pre-commit-config.yaml", recipe + (settings and f"        {settings}\n"))
        self.call("pre-commit", "install")

    def commit(self, status: int) -> str:
        self.call("git", "add", ".")
        return self.call("git", "commit", "-m", "change", status=status).stderr

    def test_blocks_a_commit_until_it_is_marked(self) -> None:
        self.install()
        self.write("a.cu", INCLUDE + uncapped())
        self.assertIn("[gpu-uncapped-pool]", self.commit(status=1))
        self.write("a.cu", INCLUDE + uncapped(comment="  // uncapped-pool-ok"))
        self.assertIn("Passed", self.commit(status=0))

    def test_takes_sources_but_not_vendored_ones_and_reports_each_finding_once(self) -> None:
        self.install("args: [--format=concise]")
        self.write("shared.cuh", INCLUDE + "inline " + uncapped("shared"))
        ours = [f"a.{suffix}" for suffix in ["cc", "cpp", "cu", "cxx", "hip"]]
        for name in [*ours, "third_party/a.cu", "x/vendor/a.cu", "a.txt"]:
            self.write(name, '#include "shared.cuh"\nvoid g() { shared(); }\n' + uncapped())
        lines = self.commit(status=1).splitlines()
        reported = [line.split(":")[0] for line in lines if "warning:" in line]
        self.assertEqual(reported, [*ours, "shared.cuh"])

    def test_blocks_a_commit_that_only_takes_a_release_out_of_a_header(self) -> None:
        self.install()
        helper = INCLUDE + "inline void undo() {{ {} }}\n"
        self.write("undo.h", helper.format("cudaDeviceDisablePeerAccess(1);"))
        test = "void test() { cudaDeviceEnablePeerAccess(1, 0); undo(); }\n"
        self.write("a_test.cu", '#include "undo.h"\n' + test)
        self.commit(status=0)
        self.write("undo.h", helper.format(""))
        self.assertRegex(self.commit(status=1), r"a_test\.cu:2:.*gpu-leaked-peer-access")

    def test_fixes(self) -> None:
        self.install("args: [--fix, --pool-cap=64MiB]")
        self.write("a.cu", INCLUDE + uncapped())
        self.assertIn("files were modified", self.commit(status=1))
        self.commit(status=0)
