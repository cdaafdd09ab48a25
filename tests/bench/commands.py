#!/usr/bin/env python3
"""Times each command on a copy of FOLDER, in seconds, with an empty cache at first. Searches get 5 s."""

import argparse
import json
import os
import shutil
import tempfile
import time
from pathlib import Path

from checkout import mutants_in
from subjects import DRIVER, Words, run


def time_commands(top: Path, sources: list[str], flags: list[str]) -> None:
    def timed(title: str, *commands: Words) -> None:
        start = time.monotonic()
        for command in commands:
            run(command, top)
        print(f"| {title} | {time.monotonic() - start:.1f} |", flush=True)

    subject = [*sources, "--", *flags]
    plugin, libs = (run([DRIVER, "config", topic]).strip() for topic in ("plugin", "libs"))
    timed("By hand", ["clang-22", "-w", "-O2", f"-fpass-plugin={plugin}", *flags, *sources, *libs.split(),
                      "-lstdc++", "-lm", "-o", "generator"],
          ["./generator", "--time", "5", "--out", "by-hand"])
    timed("`gen`", [DRIVER, "gen", "--time", "5", *subject])
    timed("`rank`", [DRIVER, "rank", *subject])
    timed("`report`", [DRIVER, "report"])
    function = json.loads((top / "allele-tests/report/details.json").read_text())["functions"][-1]
    files = json.loads((top / "allele-tests/report/details.json").read_text())["files"]
    timed("`explain`", [DRIVER, "explain", f"{files[function['file']]['path']}:{function['line']}"])
    timed("`check`", [DRIVER, "check", "--time", "5", *subject])
    for command in ("init", "add .", "-c user.name=bench -c user.email= commit -m suite"):
        run(["git", *command.split()], top)
    timed("`mutate`", [DRIVER, "mutate"])
    killed = [edit for edit in mutants_in(top / "allele-tests/report").values() if edit.is_killed]
    with killed[len(killed) // 2].made_in(top):
        timed("`locate`", [DRIVER, "locate"])
        timed("`select`", [DRIVER, "select", "--since", "HEAD"])
    timed("`merge`", [DRIVER, "merge", "--out", "merged", "allele-tests", "by-hand"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("sources", metavar="SOURCE", nargs="+", help="in C, and relative to FOLDER")
    parser.add_argument("--flags", default="", help="for the compiler")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        os.environ["XDG_CACHE_HOME"] = work
        time_commands(shutil.copytree(options.folder, Path(work) / "subject", symlinks=True), options.sources,
                      options.flags.split())


if __name__ == "__main__":
    main()
