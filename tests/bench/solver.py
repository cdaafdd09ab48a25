#!/usr/bin/env python3
"""Runs each library with the solver and without it, on one core, with internal functions allowed.

Fails if any run covers a goal that any other has called infeasible.
"""

import argparse
import json
import queue
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import subjects
from contenders import Allele
from results import CORES

Goal = tuple[Any, ...]  # a function's file, line and column; a kind, a name and a side


def goals_of(contender: Allele, seconds: int, seed: int, cores: queue.Queue[int]) -> Any:
    """The run's figures for the solver, and its branch outcomes and vectors by what became of them."""
    stored = subjects.CACHE / "results" / f"solver-{contender.identity}-{seconds}-{seed}.json"
    if stored.exists():
        return json.loads(stored.read_text())
    core = cores.get()
    with tempfile.TemporaryDirectory() as work:
        contender.run(seconds, seed, core, Path(work))
        cores.put(core)
        report, details = (json.loads((Path(work) / "suite" / name).read_text())
                           for name in ("report.json", "report/details.json"))
    result = {"solver": report["solver"], "covered": [], "infeasible": [], "open": []}
    for goal in details["goals"]:
        function = details["functions"][goal["function"]]
        path = details["files"][function["file"]]["path"]
        if Path(path) in contender.subject.sources and goal["kind"] in ("branch", "vector"):
            name = goal["region"] if goal["kind"] == "branch" else f"{goal['parents']} {goal['text']}"
            state = "covered" if goal["tests"] else "infeasible" if "infeasible" in goal else "open"
            place = [path, function["line"], function["column"]]
            result[state].append([*place, goal["kind"], name, goal["side"]])
    stored.parent.mkdir(exist_ok=True)
    stored.write_text(json.dumps(result))
    return result


def branches(runs: list[Any], state: str) -> float:
    return float(statistics.mean(sum(goal[3] == "branch" for goal in run[state]) for run in runs))


def union(runs: list[Any], state: str) -> set[Goal]:
    return {tuple(goal) for run in runs for goal in run[state]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--libraries", nargs="+", default=list(subjects.TABLE), choices=list(subjects.TABLE))
    parser.add_argument("--allele", type=Path, default=subjects.DRIVER)
    parser.add_argument("--time", type=int, default=60, help="seconds for each run")
    parser.add_argument("--seeds", type=int, default=1)
    options = parser.parse_args()

    def build(name: str) -> list[Allele]:
        return [Allele(subjects.load(name), options.allele, words, is_api_only=False)
                for words in ((), ("--no-solver",))]

    with ThreadPoolExecutor(CORES.qsize()) as pool:
        pairs = list(pool.map(build, options.libraries))
        pending = [[[pool.submit(goals_of, contender, options.time, seed + 1, CORES)
                     for seed in range(options.seeds)] for contender in pair] for pair in pairs]
    print("| Library | Covered without | With | Left without | Proved | Reached | Settled, % | Solver, s |")
    print("|---" * 8 + "|")
    for name, futures in zip(options.libraries, pending):
        on, off = ([future.result() for future in side] for side in futures)
        if wrong := union(on, "infeasible") & union(on + off, "covered"):
            raise SystemExit(f"covered, though called infeasible: {sorted(wrong)}")
        left, proved = branches(off, "open"), branches(on, "infeasible")
        reached, spent = (statistics.mean(run["solver"][key] for run in on)
                          for key in ("branches_reached", "seconds"))
        print(f"| {name} | {branches(off, 'covered'):.0f} | {branches(on, 'covered'):.0f} | {left:.0f} "
              f"| {proved:.0f} | {reached:.0f} | {100 * (proved + reached) / left:.0f} | {spent:.1f} |")


if __name__ == "__main__":
    main()
