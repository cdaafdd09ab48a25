#!/usr/bin/env python3
"""Compares the values of one of Allele's options with the first of them, at equal time on one core.

Example: ablate.py --vary ranking uniform pagerank causal
"""

import argparse
import math
import statistics
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import subjects
from contenders import Allele, Result, count_branches
from results import CORES, branches_at, curve_of

USUAL = ["zlib", "http-parser", "tinyxml2", "jsoncpp"]


def effect_size(ours: list[int], theirs: list[int]) -> float:
    """Vargha and Delaney's A12: how often a run of ours beats one of theirs."""
    return statistics.mean((our > their) + (our == their) / 2 for our in ours for their in theirs)


def seconds_to(target: float, runs: list[Result], limit: int) -> float:
    """The median. A run that never gets there counts as taking the whole time."""
    return statistics.median(min([limit, *(at for at, branches in run.curve if branches >= target)])
                             for run in runs)


def print_table(runs: dict[str, dict[str, list[Result]]], sizes: dict[str, int], seconds: int) -> None:
    """A cell has the mean share of branches, A12, and the seconds to the baseline's last median."""
    print("| | " + " | ".join(sizes) + " | Mean |\n" + "|---" * (len(sizes) + 2) + "|")
    baseline = next(iter(runs.values()))
    for value, by_library in runs.items():
        cells = []
        for library, size in sizes.items():
            ours = [branches_at(run, seconds) for run in by_library[library]]
            theirs = [branches_at(run, seconds) for run in baseline[library]]
            cells.append((100 * statistics.mean(ours) / size, effect_size(ours, theirs),
                          seconds_to(statistics.median(theirs), by_library[library], seconds)))
        shares, effects, times = zip(*cells)
        cells.append((statistics.mean(shares), statistics.mean(effects),
                      math.exp(statistics.mean(map(math.log, times)))))
        row = " | ".join("{:.1f}, {:.2f}, {:.1f} s".format(*cell) for cell in cells)
        print(f"| `{value}` | {row} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--vary", nargs="+", required=True, metavar=("OPTION", "VALUE"))
    parser.add_argument("--libraries", nargs="+", default=USUAL, choices=list(subjects.TABLE))
    parser.add_argument("--allele", type=Path, default=subjects.DRIVER)
    parser.add_argument("--time", type=int, default=20, help="seconds for each run")
    parser.add_argument("--seeds", type=int, default=3, help="runs for each library and value")
    options = parser.parse_args()
    option, *values = options.vary
    libraries = [subjects.load(name) for name in options.libraries]

    # All is built before anything is timed.
    sizes = {library.name: count_branches(library) for library in libraries}
    contenders = {(value, library.name): Allele(library, options.allele, [f"--{option}", value])
                  for value in values for library in libraries}
    with ThreadPoolExecutor(CORES.qsize()) as pool:
        seeds = range(1, options.seeds + 1)
        pending = {key: [pool.submit(curve_of, contender, options.time, seed) for seed in seeds]
                   for key, contender in contenders.items()}
    print_table({value: {name: [run.result() for run in pending[value, name]] for name in sizes}
                 for value in values}, sizes, options.time)


if __name__ == "__main__":
    main()
