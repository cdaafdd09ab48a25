#!/usr/bin/env python3
"""Runs clang-tidy on each source of a build, except those that have passed before with the same inputs.

Usage: tidy.py BUILD_DIR
"""

import functools
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "allele" / "tidy"
TIDY = ["clang-tidy-22", "--quiet", "--extra-arg=-Wno-error"]


@functools.cache
def digest(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def fingerprints(build: Path) -> dict[str, str]:
    """For each source, a hash of all that decides clang-tidy's verdict, wherever the checkout lies."""
    database = build / "compile_commands.json"
    version = subprocess.check_output([*TIDY, "--version"], text=True)
    common = [version, digest(__file__), digest(str(ROOT / ".clang-tidy"))]
    inputs: dict[str, set[str]] = {}
    for entry in json.loads(database.read_text()):
        command = entry["command"].replace(str(build), "").replace(str(ROOT), "").replace(" -Werror ", " ")
        inputs.setdefault(entry["file"], set(common)).add(command)
    scan = ["clang-scan-deps-22", "--format=experimental-full", f"--compilation-database={database}"]
    for unit in json.loads(subprocess.check_output(scan))["translation-units"]:
        for step in unit["commands"]:
            inputs[step["input-file"]].update(map(digest, step["file-deps"]))
    return {file: hashlib.sha256(repr(sorted(parts)).encode()).hexdigest() for file, parts in inputs.items()}


def check(build: Path, source: str, stamp: Path) -> bool:
    done = subprocess.run([*TIDY, f"-p={build}", source], capture_output=True, text=True, errors="replace")
    if done.returncode:
        print(done.stdout + done.stderr, end="", flush=True)
    else:
        stamp.touch()
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    PASSED.mkdir(parents=True, exist_ok=True)
    stamps = {source: PASSED / fingerprint for source, fingerprint in fingerprints(build).items()}
    pending = [source for source, stamp in stamps.items() if not stamp.exists()]
    print(f"clang-tidy: checking {len(pending)} of {len(stamps)} sources", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(lambda source: check(build, source, stamps[source]), pending))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
