"""Fixes, baselines and exports all write files in one way, which loses nothing."""

import os
import signal
import subprocess
import unittest

from project import COMMAND, UNCAPPED, ProjectTest

HEADING = "# gpu-tidy baseline, format 1\n"
# The arguments that write a file, its name, and contents that may be replaced.
WRITERS = [
    (["--fix", "--pool-cap=64", "a.cpp"], "a.cpp", UNCAPPED),
    (["--write-baseline=known", "b.cpp"], "known", HEADING),
    (["--export-compile-commands=clean.json"], "clean.json", "[]"),
]


class Writing(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("b.cpp", UNCAPPED)
        self.write_database("c++ -c other.cpp")

    def text(self, name: str) -> str:
        return (self.root / name).read_text()

    def test_a_file_of_another_kind_is_refused(self) -> None:
        self.write("package.json", '[{"name": 1}]')
        for name in "b.cpp", "package.json", "build", "build/compile_commands.json":
            for option in "--export-compile-commands", "--write-baseline":
                with self.subTest(name, option=option):
                    self.assert_refuses("not overwritten", option, name, "b.cpp")
        self.assertEqual(self.text("b.cpp"), UNCAPPED)

    def test_a_link_is_kept_and_its_target_written(self) -> None:
        for arguments, name, old in WRITERS:
            with self.subTest(name):
                self.write(f"real/{name}", old)
                (self.root / name).symlink_to(f"real/{name}")
                self.assert_finds([], *arguments)
                self.assertTrue((self.root / name).is_symlink())
                self.assertNotEqual(self.text(f"real/{name}"), old)

    def test_a_link_does_not_lead_out_of_the_repository(self) -> None:
        for arguments, name, _ in WRITERS[1:]:
            (self.root / name).symlink_to(self.outside / name)
            self.assert_refuses("outside the repository", *arguments)
            self.assertFalse((self.outside / name).exists())

    def test_the_owner_the_mode_and_other_names_are_kept(self) -> None:
        owner = (1234, 4321) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
        for has_twin in False, True:
            for arguments, name, old in WRITERS:
                with self.subTest(name, has_twin=has_twin):
                    self.write(name, old)
                    os.chown(self.root / name, *owner)
                    (self.root / name).chmod(0o640)
                    twin = f"{name}.twin" if has_twin else name
                    if has_twin:
                        os.link(self.root / name, self.root / twin)
                    self.assert_finds([], *arguments)
                    after = (self.root / name).stat()
                    self.assertEqual((after.st_uid, after.st_gid), owner)
                    self.assertEqual(after.st_mode & 0o777, 0o640)
                    self.assertNotEqual(self.text(twin), old)

    def test_an_interrupt_leaves_no_draft_and_no_half_fixed_tree(self) -> None:
        names = {f"{i}.c" for i in range(60)}
        for name in names:
            self.write(f"many/{name}", UNCAPPED)
        command = [COMMAND, "--no-cache", "--fix", "--pool-cap=64", "many"]
        with subprocess.Popen(command, cwd=self.root, stderr=subprocess.DEVNULL) as child:
            while child.poll() is None and len(os.listdir(self.root / "many")) == len(names):
                pass
            child.send_signal(signal.SIGTERM)
        self.assertEqual(set(os.listdir(self.root / "many")), names)
        self.assertEqual(len({self.text(f"many/{name}") for name in names}), 1)


if __name__ == "__main__":
    unittest.main()
