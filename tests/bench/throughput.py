#!/usr/bin/env python3
"""Compares runs a second on one function: Allele with all its checks, and libFuzzer with ASan and UBSan.

libFuzzer runs without value profile, which is its fastest.
"""

import argparse
import dataclasses
import os
import statistics
import tempfile
from pathlib import Path

import subjects
from contenders import Allele, fuzz

SINGLE = subjects.HERE / "single"
FUNCTIONS = {"cJSON_Parse": ("cjson", "parse"), "__ieee754_pow": ("fdlibm", "power")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--allele", type=Path, default=subjects.DRIVER)
    parser.add_argument("--time", type=int, default=5, help="seconds for each run")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    core = max(os.sched_getaffinity(0))

    print("| Function | Allele | libFuzzer | Ratio |\n|---|---|---|---|")
    for function, (name, stem) in FUNCTIONS.items():
        whole, header = subjects.load(name), SINGLE / f"{stem}.h"
        library = dataclasses.replace(whole, api=str(header), flags=(*whole.flags, "-include", str(header)))
        allele = Allele(library, options.allele, [])
        checks = ["-O2", "-fsanitize=address,undefined,fuzzer"]
        objects = subjects.compile_all([*whole.sources, SINGLE / f"{stem}.cpp"], [*whole.flags, *checks])
        fuzzer = subjects.link(objects, checks)
        ours, theirs = [], []
        for seed in range(1, options.seeds + 1):
            with tempfile.TemporaryDirectory() as work:
                ours.append(allele.run(options.time, seed, core, Path(work)).executions / options.time)
                theirs.append(fuzz(fuzzer, [], options.time, seed, core, Path(work)) / options.time)
        rates = statistics.median(ours), statistics.median(theirs)
        print(f"| `{function}` | {rates[0]:,.0f} | {rates[1]:,.0f} | {rates[0] / rates[1]:.1f} |")


if __name__ == "__main__":
    main()
