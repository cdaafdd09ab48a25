#!/usr/bin/env python3
"""Measures what each criterion costs in runs a second, and how much of it is covered, on one core."""

import argparse
import json
import os
import tempfile
from pathlib import Path

import subjects
from contenders import Allele

USUAL = "branch,mcdc,fault"
FURTHER = ["line", "conditions", "path", "defuse", "state", "object"]


def measure(contender: Allele, criterion: str, seconds: int) -> tuple[float, str]:
    """The runs a second, and the goals that are covered."""
    with tempfile.TemporaryDirectory() as work:
        contender.run(seconds, 1, max(os.sched_getaffinity(0)), Path(work))
        report = json.loads((Path(work) / "suite" / "report.json").read_text())
    share = "{covered:,} of {total:,}".format(**report["criteria"][criterion])
    return report["executions"] / report["search_seconds"], share


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--libraries", nargs="+", default=["cjson", "tinyxml2"], choices=list(subjects.TABLE))
    parser.add_argument("--allele", type=Path, default=subjects.DRIVER)
    parser.add_argument("--time", type=int, default=10, help="seconds for each run")
    options = parser.parse_args()

    print("| Library | Criterion | Runs/s | Of the default's | Covered |\n|---|---|---|---|---|")
    for library in map(subjects.load, options.libraries):
        usual = 0.0
        for criterion in ["branch", *FURTHER]:
            contender = Allele(library, options.allele, ["--criteria", f"{USUAL},{criterion}"], criterion)
            rate, share = measure(contender, criterion, options.time)
            usual = usual or rate
            print(f"| {library.name} | `{criterion}` | {rate:,.0f} | {rate / usual:.2f} | {share} |")


if __name__ == "__main__":
    main()
