import shutil
import unittest

from project import BUILD, CUDA_INCLUDE, INCLUDE, SOURCE, ProjectTest, recipes, uncapped

PROJECT = f"""cmake_minimum_required(VERSION 4.4)
project(user CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include(recipe.cmake OPTIONAL)
add_library(tests a.cpp)
target_include_directories(tests SYSTEM PRIVATE {CUDA_INCLUDE})
"""
CONFIGURE = "cmake -S . -B build -G Ninja\n"


class ClangTidyRecipeTest(ProjectTest):
    def check_recipe(self, script: str) -> None:
        self.write("CMakeLists.txt", PROJECT)
        self.write(".clang-tidy", "Checks: misc-unused-alias-decls\n")
        self.write("a.cpp", '#include "pool.h"\nvoid test() { f(); }\n')
        command = "sh", "-ec", "rm -rf build\n" + CONFIGURE + script

        self.write("pool.h", INCLUDE + "inline " + uncapped())
        self.assertRegex(self.call(*command, status=None).stdout, r"pool\.h:3:.*gpu-uncapped-pool")
        self.write("pool.h", INCLUDE + "inline " + uncapped(comment=" props.maxSize = 64;"))
        self.call(*command)

        # clang-tidy only warns of a plugin that it cannot load.
        broken = self.write("../broken/lib/libgpu-tidy.so", "not a library").parents[1]
        shutil.copytree(BUILD / "bin", broken / "bin")
        self.environment["PATH"] = f"{broken / 'bin'}:{self.environment['PATH']}"
        self.assertIn("load request ignored", self.call(*command, status=None).stderr)

    def test_run_clang_tidy(self) -> None:
        self.check_recipe(recipes("clang-tidy.md", "sh")[0])

    def test_cmake(self) -> None:
        self.write("recipe.cmake", recipes("clang-tidy.md", "cmake")[0])
        self.check_recipe("cmake --build build")


class WorkflowRecipeTest(ProjectTest):
    @unittest.skipUnless(shutil.which("actionlint"), "needs actionlint")
    def test_workflows_pass_actionlint(self) -> None:
        workflows = recipes("ci.md", "yaml")
        self.assertEqual(len(workflows), 3)
        workflows.append((SOURCE / ".github/workflows/release.yml").read_text())
        self.call("actionlint", *(self.write(f"{i}.yml", text) for i, text in enumerate(workflows)))
