"""Usage: MUTATION_JSON TRACED OBJECT. Makes each mutant by an edit, and compares it with the switched one.

OBJECT has `main`. A mutant that is called equivalent must print what the original does.
"""

import collections
import json
import os
import subprocess
import sys

report, traced, main = sys.argv[1:]
ENDLESS = 124


def run(program, **environment):
    done = subprocess.run([program], env={**os.environ, **environment}, capture_output=True, text=True)
    return done.returncode, done.stdout


original = run(traced)
seen = collections.Counter()
for file in json.load(open(report))["files"].values():
    lines = file["source"].splitlines(keepends=True)

    def offset(position):
        return sum(map(len, lines[:position["line"] - 1])) + position["column"] - 1

    for mutant in file["mutants"]:
        start, end = map(offset, (mutant["location"]["start"], mutant["location"]["end"]))
        switched = run(traced, ALLELE_MUTANT=mutant["id"], ALLELE_STEPS="20000000")
        assert mutant["status"] != "Ignored" or switched == original, mutant
        assert mutant["status"] not in ("Killed", "Timeout") or switched != original, mutant
        seen[mutant["status"]] += 1
        if switched[0] != ENDLESS:
            edited = file["source"][:start] + mutant["replacement"] + file["source"][end:]
            subprocess.run(["clang", "-w", "-fuse-ld=lld", main, "-xc", "-", "-o", "edited"], input=edited,
                           text=True, check=True)
            assert run("./edited") == switched, mutant
            seen[mutant["mutatorName"]] += 1
print(*(f"{name} {count}" for name, count in sorted(seen.items())), sep="\n")
