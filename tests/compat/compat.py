#!/usr/bin/python3
"""Checks a build against what one release promised, or freezes a new release. See docs/compatibility.md."""
import argparse
import json
import math
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import surface

SOURCE = Path(__file__).resolve().parents[2]
# Sampling is exact, and this only leaves room for a later release to round differently.
TOLERANCE = 1e-6


def commands(release: Path, tool: Path) -> Iterator[str]:
    """Runs the release's command lines on a copy of its files, for their exit codes and JSON fields."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(release, Path(scratch) / "release")
        for line in (release / "commands.txt").read_text().splitlines():
            words = shlex.split(line)
            ran = subprocess.run([tool, *words], cwd=folder, capture_output=True, text=True)
            yield f"exit {ran.returncode}: {line}"
            if "--json" in words and ran.stdout:
                yield from surface.fields(json.loads(ran.stdout), words[0])


def promises(release: Path, build: Path) -> set[str]:
    tool = build / "rigbake"
    lines = {*surface.flags(tool), *surface.codes(tool), *surface.headers(SOURCE), *commands(release, tool)}
    lines.update(surface.symbols(build / "formats/runtime/librbk.a"), surface.shaders(SOURCE))
    for kind in ("recipe", "manifest", "scenario"):
        lines.update(surface.keys(json.loads(surface.output_of(tool, "generate", f"{kind}-schema")), kind))
    return lines


def played(release: Path, build: Path, baked: Path) -> str:
    return surface.output_of(build / "tests" / f"compat_{release.name}", baked)


def same_word(expected: str, found: str) -> bool:
    try:
        return expected == found or math.isclose(float(expected), float(found), rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    except ValueError:
        return False


def same_line(expected: str, found: str) -> bool:
    return len(expected.split()) == len(found.split()) and all(map(same_word, expected.split(), found.split()))


def breaks(release: Path, build: Path) -> Iterator[str]:
    for line in sorted(set((release / "surface.txt").read_text().splitlines()) - promises(release, build)):
        yield f"no longer true: {line}"
    files = sorted((release / "baked").glob("*.rbk"))
    if not files:
        yield "there are no baked files"
    for baked in files:
        expected = baked.with_suffix(".txt").read_text().splitlines()
        found = played(release, build, baked).splitlines()
        if len(found) != len(expected):
            yield f"{baked.name} gives {len(found)} lines for {len(expected)}"
        yield from [f"{baked.name} gives '{b}' for '{a}'" for a, b in zip(expected, found) if not same_line(a, b)][:5]


def freeze(release: Path, build: Path) -> None:
    if (release / "baked").exists():
        sys.exit(f"{release} is frozen already; a new release needs a folder of its own")
    for recipe in sorted((release / "recipes").glob("*.json")):
        baked = release / "baked" / f"{recipe.stem}.rbk"
        surface.output_of(build / "rigbake", "bake", recipe, "-o", baked)
        baked.with_suffix(".txt").write_text(played(release, build, baked))
    (release / "surface.txt").write_text("".join(line + "\n" for line in sorted(promises(release, build))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["check", "freeze"])
    parser.add_argument("release", type=Path, help="a folder of tests/compat")
    parser.add_argument("build", type=Path, help="the build folder")
    arguments = parser.parse_args()
    release, build = arguments.release.resolve(), arguments.build.resolve()
    if arguments.action == "freeze":
        freeze(release, build)
    elif found := list(breaks(release, build)):
        sys.exit("\n".join([f"This build breaks what {release.name} promised:", *found]))


if __name__ == "__main__":
    main()
