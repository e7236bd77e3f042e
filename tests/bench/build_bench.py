#!/usr/bin/python3
"""Measures `rigbake build` on generated projects: how it scales, and how little it does when little changed."""
import argparse
import json
import math
import os
import random
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

JOINTS, FRAMES = 24, 90


@dataclass
class Run:
    seconds: float
    peak_mb: float
    summary: str


def write_clip(path: Path, seed: int, frames: int = FRAMES) -> None:
    """A BVH of four limbs that swing at their own rates."""
    rng = random.Random(seed)
    joint = "JOINT j{}\n{{\nOFFSET 0 0.15 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
    limbs = "".join("".join(joint.format(f"{limb}_{i}") for i in range(JOINTS // 4)) + "}\n" * (JOINTS // 4)
                    for limb in range(4))
    waves = [(rng.uniform(5, 30), rng.uniform(0.05, 0.3), rng.uniform(0, 6)) for _ in range(3 * JOINTS)]
    rows = "\n".join(" ".join([f"{size * math.sin(rate * frame + phase):.3f}" for size, rate, phase in waves])
                     for frame in range(frames))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"HIERARCHY\nROOT hips\n{{\nOFFSET 0 1 0\nCHANNELS 0\n{limbs}}}\n"
                    f"MOTION\nFrames: {frames}\nFrame Time: 0.0333333\n{rows}\n")


def build(tool: Path, project: Path, jobs: int, cold: bool) -> Run:
    if cold:
        for made in ("baked", ".rigbake"):
            shutil.rmtree(project / made, ignore_errors=True)
        os.sync()
    start = time.perf_counter()
    # GNU time reports the peak of the build alone; a child of this process would inherit Python's.
    done = subprocess.run(["/usr/bin/time", "-f", "%M", tool, "build", project, "--jobs", str(jobs)],
                          capture_output=True, text=True, check=True)
    return Run(time.perf_counter() - start, int(done.stderr.split()[-1]) / 1000, done.stdout.splitlines()[-1])


def least(runs: list[Run]) -> Run:
    return min(runs, key=lambda run: run.seconds)


def measure(tool: Path, project: Path, count: int, rounds: int) -> Run:
    for index in range(count):
        write_clip(project / f"art/{index // 100}/{index}.bvh", index)
    (project / "rigbake.json").write_text(json.dumps({"assets": [{"each": "art/**/*.bvh"}]}))
    cold = least([build(tool, project, 2, cold=True) for _ in range(rounds)])
    idle = least([build(tool, project, 2, cold=False) for _ in range(5)])
    write_clip(project / "art/0/0.bvh", -1 - count)
    changed = build(tool, project, 2, cold=False)
    print(f"{count} assets: cold {cold.seconds:.2f} s, peak {cold.peak_mb:.0f} MB; "
          f"nothing to do {idle.seconds:.3f} s ({idle.seconds / cold.seconds:.1%} of cold)")
    print(f"  one file changed: {changed.seconds:.3f} s; {changed.summary}", flush=True)
    return cold


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    parser.add_argument("--assets", type=int, default=10000, help="the larger project; the smaller is a tenth of it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        small_project = Path(folder, "small")
        small = measure(options.tool, small_project, options.assets // 10, rounds=2)
        single = least([build(options.tool, small_project, 1, cold=True) for _ in range(2)])
        print(f"  two cores against one: {single.seconds / small.seconds:.2f}x")
        write_clip(small_project / "art/long.bvh", 0, frames=20000)
        print(f"  with one clip of 20,000 frames: peak {build(options.tool, small_project, 2, False).peak_mb:.0f} MB")
        large = measure(options.tool, Path(folder, "large"), options.assets, rounds=1)
        print(f"ten times the assets: {large.seconds / small.seconds:.1f}x the time, "
              f"{large.peak_mb / small.peak_mb:.1f}x the memory")


if __name__ == "__main__":
    main()
