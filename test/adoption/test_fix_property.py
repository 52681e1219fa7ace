"""Whatever --fix writes compiles, and it either caps a pool or says why it does not."""

import json
import random

from project import CUDA_INCLUDE, ProjectTest
from test_fixes import FIX, PINNED, POSITIONAL, PRELUDE

MACROS = """
#define ONE(x) x
#define NESTED(x) ONE(x)
#define ANY(...) __VA_ARGS__
#define FIRST(x, y) x
#define NAMED(name) static P name; static const P *also_##name = &name
#define MADE(name, list) const P name list
#define BOTH(name, list) const P name list, also_##name list
"""
PLAIN_LISTS = ["{}", " = {}", f"{{.allocType = {PINNED}}}", " = P{}", " = P()", " = {.maxSize = 0}"]
LISTS = [*PLAIN_LISTS, f" = {{{POSITIONAL}}}", f"{{.allocType = {PINNED}, .reserved = {{}}}}"]


def declaration(rng: random.Random, names: list[str], storage: str) -> str:
    if len(names) == 1 and rng.random() < 0.2:
        forms = [f"NAMED({names[0]})"] * (storage != "member")
        forms += [f"{macro}({names[0]}, {rng.choice(PLAIN_LISTS)})" for macro in ("MADE", "BOTH")]
        return rng.choice(forms) + ";"
    qualifier = rng.choice(
        ["", "const ", "static ", "constexpr "][: 2 if storage == "member" else 4]
    )
    declarators = []
    for i, name in enumerate(names):
        endings = LISTS + [f" = {names[0]}"] * (3 if i else 0)
        if "const" not in qualifier:
            endings += ["", " __attribute__((unused))", " [[maybe_unused]]"]
        declarators.append(name + rng.choice(endings))
    text = f"{qualifier}P {', '.join(declarators)}"
    wrappers = ["{};", "{};", "ANY({});", "ANY({};)"]
    if "," not in text:
        wrappers += ["ONE({});", "ONE({};)", "NESTED({});", "FIRST({}, 0);"]
    return rng.choice(wrappers).format(text)


def case(rng: random.Random, number: int) -> str:
    names = [f"{letter}{number}" for letter in "abc"[: rng.choice([1, 1, 2, 3])]]
    storage = rng.choice(["local", "local", "global", "member"])
    declared = declaration(rng, names, storage) + rng.choice([" ", "\n", " // note\n"])
    owner = "s." if storage == "member" else ""
    uses = " ".join(f"use(&{owner}{name});" for name in names)
    return {
        "local": f"void f{number}() {{ {declared}{uses} }}\n",
        "global": f"{declared}void f{number}() {{ {uses} }}\n",
        "member": f"struct S{number} {{ {declared}}};\n"
        f"void f{number}() {{ S{number} s{{}}; {uses} }}\n",
    }[storage]


class FixPropertyTest(ProjectTest):
    def test_the_result_compiles_and_a_second_run_changes_nothing(self) -> None:
        rng = random.Random(1)
        files = [f"{i}.cpp" for i in range(8)]
        for name in files:
            self.write(name, PRELUDE + MACROS + "".join(case(rng, i) for i in range(50)))
        compiler = "c++", "-std=c++20", "-fsyntax-only", "-w", "-isystem", CUDA_INCLUDE, *files
        self.call(*compiler)
        before = len(self.findings("."))

        left = json.loads(self.lint(*FIX, "--format=json", ".").stdout)["findings"]
        self.call(*compiler)
        self.assertLess(len(left), before / 2)
        for finding in left:
            line = self.read(finding["path"]).split("\n")[finding["line"] - 1]
            self.assertIn("there is no automatic fix", finding["notes"][-1]["message"], line)

        fixed = [self.read(name) for name in files]
        self.lint(*FIX, ".")
        self.assertEqual([self.read(name) for name in files], fixed)
