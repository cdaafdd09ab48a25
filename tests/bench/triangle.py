#!/usr/bin/env python3
"""The published experiment on negative selection: each algorithm on a triangle classifier with four paths."""

import argparse
import json
import os
import statistics
import tempfile
from pathlib import Path

import subjects
from subjects import run

SOURCE = subjects.HERE / "single" / "triangle.c"
PUBLISHED_BUDGET = 1000
LONG_BUDGET = 200_000
RANGES = {
    "1 to 10": "".join(f"classify {side} at-least 1\nclassify {side} at-most 10\n" for side in "abc"),
    "All of `int`": "",
}


def search(program: Path, algorithm: str, seed: int, budget: int) -> tuple[bool, float, float]:
    """Whether it takes the equilateral path, and its runs and seconds until it has taken all four."""
    suite = program.parent / "suite"
    run([program, "--jobs", "1", "--fresh", "--criteria", "path", "--algorithm", algorithm,
         "--seed", str(seed), "--executions", str(budget), "--rules", program.parent / "rules.txt",
         "--out", suite])
    report = json.loads((suite / "report.json").read_text())
    is_equilateral = any("EQUILATERAL" in path.read_text() for path in (suite / "api").iterdir())
    if report["criteria"]["path"]["covered"] < 4:
        return is_equilateral, float("inf"), float("inf")
    return is_equilateral, report["progress"][-1]["executions"], report["progress"][-1]["seconds"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--allele", type=Path, default=subjects.DRIVER)
    parser.add_argument("--seeds", type=int, default=30)
    options = parser.parse_args()
    seeds = range(1, options.seeds + 1)
    os.environ["ALLELE_CRITERIA"] = "path"

    print("| Sides | `--algorithm` | Equilateral within 1,000 runs | Runs to all four | Milliseconds |")
    print("|---" * 5 + "|")
    with tempfile.TemporaryDirectory() as work:
        program = Path(work) / "generator"
        plugin, libs = (run([options.allele, "config", what]).strip() for what in ("plugin", "libs"))
        run(["clang-22", "-O2", f"-fpass-plugin={plugin}", SOURCE, *libs.split(), "-o", program])
        for sides, rules in RANGES.items():
            (Path(work) / "rules.txt").write_text(rules)
            for algorithm in ["random", "ga", "nsa", "dynamosa"]:
                hits = sum(search(program, algorithm, seed, PUBLISHED_BUDGET)[0] for seed in seeds)
                _, runs, seconds = zip(*(search(program, algorithm, seed, LONG_BUDGET) for seed in seeds))
                print(f"| {sides} | `{algorithm}` | {hits} of {len(seeds)} | "
                      f"{statistics.median(runs):,.0f} | {1000 * statistics.median(seconds):.1f} |")


if __name__ == "__main__":
    main()
