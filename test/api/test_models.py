"""Holds the names in the C++ models against the libraries' real headers.

Their signatures are held by test_inputs/models, which the plugin compiles with those headers.
"""

import fnmatch
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADERS = ROOT / ".deps" / "headers"

# For each model: its library's headers, and the names that are the model's own or an older
# release's.
LIBRARIES = {
    "cub.h": ("rapids/cub", "device_algorithm rocprim_algorithm with_storage"),
    "libcudacxx.h": ("rapids/cuda", "device_list make set_access __ensure_current_device"),
    "rmm.h": (
        "rmm",
        "make current_resource set_resource device_memory_resource cuda_stream_view view",
    ),
    "sycl.h": ("sycl", "shared_buffer any_accessor commands any_kernel"),
    "thrust.h": ("rapids/thrust", "elements make query"),
}
# A class, or a function with its return type.
DECLARED = re.compile(r"\bstruct (\w+)|^(?:  )?(?=\S)[^(\n]*?[\w>] [*&]*(\w+)\(", re.MULTILINE)


def code_of(path: Path) -> str:
    return re.sub(r"//.*|/\*[\s\S]*?\*/", "", path.read_text(errors="replace"))


def words_in(folder: str) -> set[str]:
    files = [path for path in (HEADERS / folder).rglob("*") if path.is_file()]
    return {word for path in files for word in re.findall(r"\w+", code_of(path))}


class Models(unittest.TestCase):
    def test_each_name_is_the_librarys(self) -> None:
        for model, (folder, own) in LIBRARIES.items():
            with self.subTest(model):
                text = code_of(ROOT / "models" / "cxx" / model)
                real = words_in(folder)
                declared = {a or b for a, b in DECLARED.findall(text)} - {"STANDS_FOR"}
                self.assertTrue(declared)
                self.assertEqual(declared - real - set(own.split()), set())

                namespace = Path(folder).name
                for glob in re.findall(rf'[" ]{namespace}::([\w:*?]+)(?=[" ])', text):
                    name = glob.removesuffix("::*").rpartition("::")[2]
                    self.assertTrue(fnmatch.filter(real, name), glob)


if __name__ == "__main__":
    unittest.main()
