"""Usage: PLUGIN RECORDER SOURCE WORK. Fails unless, at -O0 and -O2, the probes count what llvm-cov counts.

The source defines `drive`, which must run nothing more than 254 times.
"""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

plugin, recorder, source, work = sys.argv[1:]
compiler = "clang" if source.endswith(".c") else "clang++"
Path(work).mkdir(exist_ok=True)


def run(*command, **environment):
    return subprocess.run(command, cwd=work, env=os.environ | environment, check=True, capture_output=True,
                          text=True)


def vector_key(symbol, values):
    """The conditions' order is left out: llvm-cov puts those inside macros last."""
    return symbol, "".join(sorted(values))


def comparable(branches, vectors, flags):
    """That a case was passed over is recorded, but not how often."""
    return {(key, 1 if key in flags else count) for key, count in (branches + vectors).items()}


def measured():
    Path(work, "main.c").write_text("void drive(void); int main(void) { drive(); }")
    run(compiler, "-w", "-fprofile-instr-generate", "-fcoverage-mapping", "-fcoverage-mcdc", source,
        "-xc", "main.c")
    run("./a.out", LLVM_PROFILE_FILE="raw")
    run("llvm-profdata", "merge", "raw", "-o", "profile")
    export = json.loads(run("llvm-cov", "export", "--instr-profile=profile", "a.out").stdout)
    branches, vectors = Counter(), Counter()
    for function in export["data"][0]["functions"]:
        symbol = function["name"].split(":")[-1]
        for *place, true_count, false_count, file, _, _ in function["branches"]:
            region = "{}:{}:{}-{}:{}".format(file, *place)
            branches.update({(symbol, region, "T"): true_count, (symbol, region, "F"): false_count})
        for record in function["mcdc_records"]:
            for vector in record[-1]:
                if vector["executed"]:
                    values = ({True: "T", False: "F", None: "-"}[value] for value in vector["conditions"])
                    vectors[vector_key(symbol, values)] += 1
    return +branches, vectors


def probed(level):
    listing = run(compiler, "-w", level, f"-fpass-plugin={plugin}", "-c", source, "-o", "probed.o",
                  ALLELE_DUMP="code")
    run(compiler, "-no-pie", "-Wl,--unresolved-symbols=ignore-all", "probed.o", recorder)
    counters = iter(map(int, run("./a.out").stdout.split("counters")[-1].split()))
    branches, vectors, flags = Counter(), Counter(), set()
    for line in listing.stderr.splitlines():
        if line.startswith("function"):
            symbol = None if line.endswith("not emitted") else re.search(r" key ([^@]*)", line)[1]
        elif symbol and (outcome := re.match(r"  \d+ (\w+) ?(.?)", line)):
            count = next(counters)
            if outcome[1] == "branch":
                key = (symbol, line.split()[-1], outcome[2])
                branches[key] += count
                if re.search(r"F line \d+ `(case|default)|T line \d+ `any case", line):
                    flags.add(key)
            elif outcome[1] == "vector" and count:
                vectors[vector_key(symbol, line.split("`")[1])] += 1
    return +branches, vectors, flags


expected_branches, expected_vectors = measured()
assert expected_branches and expected_vectors
for level in ("-O0", "-O2"):
    branches, vectors, flags = probed(level)
    expected = comparable(expected_branches, expected_vectors, flags)
    differences = expected ^ comparable(branches, vectors, flags)
    if differences:
        sys.exit(f"{level}: llvm-cov and the probes differ on:\n" + "\n".join(map(str, differences)))
