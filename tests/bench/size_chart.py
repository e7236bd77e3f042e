#!/usr/bin/env python3
"""size_chart.py RIGBAKE CORPUS CHART.svg: draws clip bytes against the error bound, for docs/performance.md.

CORPUS is a folder with a corpus.json, as for rigbake_bench. Needs gnuplot.
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path

MILLIMETRES = (0.03, 0.1, 0.3, 1, 3, 10)
# Worst error at joints in millimetres, and bytes, on the corpus that docs/performance.md describes.
ACL = {"game": [(0.1, 730_585), (1, 541_947)], "mocap": [(0.1, 910_284), (1, 630_040)]}

LAYOUT = """
set terminal svg size 900,380 font "sans-serif,13" background "white"
set multiplot layout 1,2
set logscale x
set xrange [0.022:14]
set yrange [0:1000]
set xtics ({ticks}) nomirror
set ytics 200 nomirror
set border 3 linecolor "#888888"
set grid ytics linetype 1 linecolor "#e4e4e4"
set xlabel "error bound, mm"
set ylabel "clips, kB"
"""
STYLES = {
    "ACL 2.1, at joints": 'pointtype 5 linecolor "#c2571a"',
    "rigbake, at vertices": 'pointtype 6 dashtype 2 linecolor "#6a9fd4"',
    "rigbake, at joints": 'pointtype 7 linecolor "#1d4f91"',
}


def clip_bytes(rigbake: str, source: Path, flags: list[str]) -> int:
    """What the clips add to a file, with their names and directory entries."""
    sizes = []
    with tempfile.TemporaryDirectory() as scratch:
        baked = Path(scratch, "a.rbk")
        for chosen in (flags, [*flags, "--no-clips"]):
            subprocess.run([rigbake, "bake", source, "-o", baked, "--no-meshes", *chosen],
                           check=True, capture_output=True)
            sizes.append(baked.stat().st_size)
    return sizes[0] - sizes[1]


def measure(rigbake: str, scales: dict[Path, float], error_at: str) -> list[tuple[float, int]]:
    return [(bound, sum(clip_bytes(rigbake, source, [f"--scale={scale}", f"--tolerance={bound}mm",
                                                     f"--error-at={error_at}"]) for source, scale in scales.items()))
            for bound in MILLIMETRES]


def panel(title: str, curves: dict[str, list[tuple[float, int]]]) -> str:
    plots = ", ".join(f'"-" title "{name}" with linespoints linewidth 2 pointsize 0.7 {STYLES[name]}'
                      for name in curves)
    data = "".join("".join(f"{x} {y / 1000}\n" for x, y in points) + "e\n" for points in curves.values())
    return f'set title "{title}"\nplot {plots}\n{data}'


def main(rigbake: str, corpus: Path, chart: Path) -> None:
    files = json.loads((corpus / "corpus.json").read_text())["files"]
    script = LAYOUT.format(ticks=", ".join(map(str, MILLIMETRES)))
    for name, title, places in (("game", "Game set", ["vertices", "joints"]), ("mocap", "Mocap set", ["joints"])):
        scales = {corpus / path: entry["scale"] for path, entry in files.items() if entry["set"] == name}
        curves = {f"rigbake, at {place}": measure(rigbake, scales, place) for place in places}
        print(name, curves)
        script += panel(title, {"ACL 2.1, at joints": ACL[name], **curves})
    drawn = subprocess.run(["gnuplot"], input=script + "unset multiplot\n", text=True, check=True,
                           stdout=subprocess.PIPE)
    chart.write_text(drawn.stdout)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
