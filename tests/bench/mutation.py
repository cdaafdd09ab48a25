#!/usr/bin/env python3
"""Scores generated suites, on one core each, and checks a sample of the verdicts by editing and rebuilding.

With FILEs, each gets a suite with default settings. Without, cjson's and tinyxml2's suites are compared
with the libraries' own tests.
"""

import argparse
import os
import random
import shutil
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import subjects
from checkout import Checkout, Edit, mutants_in, of_library
from subjects import CACHE, DRIVER, fingerprint, run


def own_tests(name: str) -> dict[str, Edit]:
    """What the library's own test programs make of each mutant. They too are built with ASan."""
    plugin = Path(run([DRIVER, "config", "plugin"]).strip())
    top = CACHE / "checkouts" / f"own-{name}-{fingerprint(plugin)}"
    if not (top / "allele-report" / "mutation.json").exists():
        shutil.copytree(subjects.unpack(name), top, dirs_exist_ok=True)
        flags = ["-O1", "-w", "-fsanitize=address", *run([DRIVER, "config", "trace"]).split(),
                 *run([DRIVER, "config", "trace-libs"]).split()]
        if name == "cjson":
            run(["clang-22", "-c", "-w", "unity/src/unity.c"], top / "tests")
            tests = [path for path in sorted(top.glob("tests/*.c"))
                     if "RUN_TEST" in path.read_text() and "cJSON_Utils" not in path.read_text()]
            for test in tests:
                run(["clang-22", *flags, test, "unity.o", "-lm", "-o", test.stem], top / "tests")
            run(["clang-22", *flags, "test.c", "cJSON.c", "-lm", "-o", "test"], top)
            commands = ["./test", *(f"cd tests && ./{test.stem}" for test in tests)]
            words = ["cJSON.c", *(word for command in commands for word in ("--test", command))]
        else:
            (top / "resources" / "out").mkdir(exist_ok=True)
            run(["clang++-22", *flags, "xmltest.cpp", "tinyxml2.cpp", "-o", "xmltest"], top)
            words = ["tinyxml2.cpp", "tinyxml2.h", "--test", "./xmltest", "--writable", "resources/out"]
        run([DRIVER, "mutate", "--jobs", "1", *words], top)
    return mutants_in(top / "allele-report")


def recheck(checkout: Checkout, edits: list[Edit]) -> list[float]:
    """Prints each verdict that a rebuild does not share. Gives the seconds that each edit took."""
    if edits and not checkout.passes_plainly():
        raise SystemExit(f"the suite in {checkout.top} fails with no edit")
    seconds = []
    for edit in edits:
        start = time.monotonic()
        with edit.made_in(checkout.top):
            if checkout.passes_plainly() == edit.is_killed:
                print(f"another verdict after a rebuild: {edit}", flush=True)
        seconds.append(time.monotonic() - start)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", metavar="FILE", nargs="*", type=Path)
    parser.add_argument("--time", type=int, default=60, help="seconds of search for a library")
    parser.add_argument("--sample", type=int, default=100, help="mutants to rebuild")
    options = parser.parse_args()
    libraries = [] if options.files else ["cjson", "tinyxml2"]

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        checkouts = [*pool.map(lambda file: Checkout([file], []), options.files),
                     *pool.map(lambda name: of_library(name, options.time), libraries)]
        print("| Subject | Tests | Mutants | Proved equivalent | Left | Killed, % | Scoring, s |")
        print("|---" * 7 + "|")
        for checkout in checkouts:
            edits = checkout.mutants.values()
            equivalent = sum(edit.status == "Ignored" for edit in edits)
            killed = sum(edit.is_killed for edit in edits)
            print(f"| {checkout.top.name.rsplit('-', 1)[0]} | {len(checkout.report['tests'])} | {len(edits)} "
                  f"| {equivalent} | {len(edits) - equivalent - killed} "
                  f"| {100 * killed / (len(edits) - equivalent):.1f} | {checkout.seconds_to_score:.1f} |")

        for name, checkout, own in zip(libraries, checkouts, pool.map(own_tests, libraries)):
            shared = [key for key in own if key in checkout.mutants]
            if any(own[key].is_killed and checkout.mutants[key].status == "Ignored" for key in shared):
                print(f"{name}: its own tests kill a mutant that was called equivalent")
            for title, keys in (("in both builds", shared), ("of those not proved equivalent",
                                [key for key in shared if checkout.mutants[key].status != "Ignored"])):
                left = [sum(not side[key].is_killed for key in keys) for side in (checkout.mutants, own)]
                print(f"{name}: {len(keys)} mutants {title}; the suite leaves {left[0]}, its own {left[1]}")

        everything = [(checkout, edit) for checkout in checkouts for edit in checkout.mutants.values()]
        sample = random.Random(1).sample(everything, options.sample)
        timings = list(pool.map(lambda own: recheck(own, [edit for owner, edit in sample if owner is own]),
                                checkouts))
    print(f"rebuilt {len(sample)} mutants")
    for name, checkout, seconds in zip(libraries, checkouts, filter(None, timings)):
        each = checkout.seconds_to_score / len(checkout.mutants)
        print(f"{name}: 1,000 mutants take {1000 * each:.0f} s, and {1000 * statistics.mean(seconds):.0f} s "
              f"by rebuilding: {statistics.mean(seconds) / each:.0f} times as long")


if __name__ == "__main__":
    main()
