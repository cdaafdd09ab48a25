#!/usr/bin/env python3
"""Runs Allele and libFuzzer side by side, prints a table of medians, and draws coverage against time.

Words after `--` go to Allele. Builds and results are cached, so an interrupted run goes on where it was.
Needs Debian's bubblewrap, dpkg-dev and python3-matplotlib.
"""

import argparse
import statistics
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import subjects
from contenders import Allele, LibFuzzer, Result, count_branches
from results import CORES, branches_at, result_of

HARNESSED = [name for name, entry in subjects.TABLE.items() if "api" in entry]
Results = dict[str, dict[str, list[Result]]]  # by library, then by contender


def print_table(results: Results, sizes: dict[str, int], seconds: int) -> None:
    print(f"| Library | Tool | Branches, {seconds / 2:g} s | {seconds} s | Range | MC/DC | Runs/s |")
    print("|---|---|---|---|---|---|---|")
    shares: dict[str, list[tuple[float, float, float]]] = {}
    for library, by_tool in results.items():
        branches = sizes[library]
        for tool, runs in by_tool.items():
            final = [100 * run.branches / branches for run in runs]
            half = statistics.median(100 * branches_at(run, seconds / 2) / branches for run in runs)
            mcdc = statistics.median(run.mcdc_percent for run in runs)
            rate = statistics.median(run.executions / seconds for run in runs)
            shares.setdefault(tool, []).append((half, statistics.median(final), mcdc))
            print(f"| {library} | {tool} | {half:.1f} | {statistics.median(final):.1f} "
                  f"| {min(final):.1f}-{max(final):.1f} | {mcdc:.1f} | {rate:,.0f} |")
    for tool, rows in shares.items():
        half, whole, mcdc = (sum(column) / len(rows) for column in zip(*rows))
        print(f"| Mean | {tool} | {half:.1f} | {whole:.1f} | | {mcdc:.1f} | |")


def draw(results: Results, sizes: dict[str, int], seconds: int, path: Path) -> None:
    from matplotlib.figure import Figure  # type: ignore[import]

    columns = min(4, len(results))
    rows = -(-len(results) // columns)
    figure = Figure(figsize=(3 * columns, 2.5 * rows), layout="constrained")
    times = [seconds * step / 60 for step in range(1, 61)]
    for number, (library, by_tool) in enumerate(results.items(), 1):
        axes = figure.add_subplot(rows, columns, number, title=library)
        axes.set(xlabel="seconds", ylabel="branches, %")
        for tool, runs in by_tool.items():
            known = times if tool == "Allele" else [at for at, _ in runs[0].curve]
            shares = [[100 * branches_at(run, at) / sizes[library] for run in runs] for at in known]
            axes.plot(known, [statistics.median(row) for row in shares], label=tool)
            axes.fill_between(known, [min(row) for row in shares], [max(row) for row in shares], alpha=0.2)
    figure.axes[0].legend()
    figure.savefig(path)


def main() -> None:
    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("libraries", nargs="*", help=f"default: {' '.join(HARNESSED)}")
    parser.add_argument("--allele", type=Path, default=subjects.DRIVER)
    parser.add_argument("--time", type=int, default=60, help="seconds for each run")
    parser.add_argument("--seeds", type=int, default=3, help="runs for each library and tool")
    parser.add_argument("--plot", type=Path, help="where to draw the curves")
    options = parser.parse_args(words[:split])
    if unknown := set(options.libraries) - set(HARNESSED):
        parser.error(f"no harness for: {' '.join(sorted(unknown))}")

    libraries = [subjects.load(name) for name in options.libraries or HARNESSED]
    with ThreadPoolExecutor(CORES.qsize()) as pool:
        # All is built before anything is timed.
        def prepare(library: subjects.Subject) -> dict[str, Allele | LibFuzzer]:
            allele = Allele(library, options.allele, words[split + 1:])
            return {"Allele": allele, "libFuzzer": LibFuzzer(library)}

        contenders = dict(zip((library.name for library in libraries), pool.map(prepare, libraries)))
        sizes = dict(zip(contenders, pool.map(count_branches, libraries)))
        pending: dict[str, dict[str, list[Future[Result]]]] = {
            name: {tool: [pool.submit(result_of, contender, options.time, seed)
                          for seed in range(1, options.seeds + 1)] for tool, contender in tools.items()}
            for name, tools in contenders.items()
        }
        results = {name: {tool: [run.result() for run in runs] for tool, runs in tools.items()}
                   for name, tools in pending.items()}
    print_table(results, sizes, options.time)
    if options.plot:
        draw(results, sizes, options.time, options.plot)


if __name__ == "__main__":
    main()
