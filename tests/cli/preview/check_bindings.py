"""The JavaScript core restates parts of the C API. The compiler and the built module say whether it is right."""

import json
import os
import re
import subprocess
from typing import Any

from harness import ROOT, PageTest, baked_fox

PAGE, CORE = ROOT / "cli/preview/page", ROOT / "formats/runtime/js/src"
PRELUDE = """
#include "rbk.h"
#define u32(x) __is_same(__typeof__(x), uint32_t) || __is_same(__typeof__(x), size_t)
#define u64(x) __is_same(__typeof__(x), uint64_t)
#define f32(x) __is_same(__typeof__(x), float)
#define f64(x) __is_same(__typeof__(x), double)
#define pointer(x) __is_pointer(__typeof__(x))
"""


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])([A-Z])", r"_\1", name).lower()


def argument_count(text: str) -> int:
    """Of the call whose arguments `text` starts with."""
    depth, count = 0, 1
    for letter in text:
        depth += (letter in "([{") - (letter in ")]}")
        if depth < 0:
            break
        count += letter == "," and depth == 0
    return count


class Bindings(PageTest):
    @classmethod
    def arguments(cls) -> list[object]:
        return [baked_fox()]

    def exported(self, file: str, expression: str) -> Any:
        source = re.sub(r"^export ", "", (CORE / file).read_text(), flags=re.M)
        return self.js(f"{source}; return {expression}")

    def assert_in_c(self, claims: list[str]) -> None:
        source = PRELUDE + "".join(f"static_assert({claim}, {json.dumps(claim)});\n" for claim in claims)
        command = [os.environ.get("WASM_CLANG", "clang++"), "--target=wasm32", "-ffreestanding", "-fsyntax-only",
                   f"-I{ROOT}/formats/runtime/include", "-xc++", "-"]
        ran = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
        self.assertEqual(ran.returncode, 0, ran.stderr)

    def test_structs_have_the_sizes_fields_and_types_of_the_headers(self) -> None:
        layouts = self.exported("layouts.js", "Object.entries(RBK).map(([name, one]) => [name, one.size, one.leaves])")
        claims = []
        for name, size, leaves in layouts:
            struct = "rbk_" + snake_case(name)
            claims.append(f"sizeof({struct}) == {size}")
            for leaf in leaves:
                field = snake_case(leaf["path"][1:])
                claims.append(f"offsetof({struct}, {field}) == {leaf['offset']}")
                claims.append(f"{leaf['type']}((({struct}*)0)->{field})")
        self.assertGreater(len(claims), 1000)
        self.assert_in_c(claims)

    def test_constants_have_the_values_of_the_headers(self) -> None:
        groups = re.findall(r"^export const ([A-Z_]+) = \{", (CORE / "constants.js").read_text(), flags=re.M)
        values = self.exported("constants.js", f"[NONE, kind('CLIP'), {{{', '.join(groups)}}}]")
        claims = [f"RBK_NONE == {values[0]}", f"RBK_CLIP == {values[1]}"]
        for group, members in values[2].items():
            prefix = "RBK_" if group == "SEMANTIC" else f"RBK_{group}_"
            claims += [f"{prefix}{snake_case(name).upper()} == {value}" for name, value in members.items()]
        self.assertGreater(len(claims), 40)
        self.assert_in_c(claims)

    def test_each_call_names_a_function_and_gives_all_its_arguments(self) -> None:
        counts = self.js("return Object.fromEntries(Object.entries(viewer.asset.runtime.c).map(([name, f]) => "
                         "[name, f.length]))")
        script = "".join(file.read_text() for file in [*PAGE.glob("*.js"), *CORE.rglob("*.js")])
        calls = list(re.finditer(r"\bc\.(rbk_\w+)\(", script))
        self.assertGreater(len(calls), 60)
        for call in calls:
            self.assertEqual(counts.get(call[1]), argument_count(script[call.end():]), call[1])
