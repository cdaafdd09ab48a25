"""A copy of a subject with a generated suite, in which mutants are made by editing the source."""

import contextlib
import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import subjects
from subjects import CACHE, CONFINE, DRIVER, fingerprint, run

FLAGS = "-O0 -w -fsanitize=address"  # as `allele mutate` builds a suite
SECONDS_FOR_SUITE = 5


@dataclass(frozen=True)
class Edit:
    file: str
    start: tuple[int, int]  # line and column, from 1
    end: tuple[int, int]
    replacement: str
    status: str = ""

    @property
    def name(self) -> str:
        """The same in any copy of the subject."""
        return fingerprint(self.file, self.start, self.end, self.replacement)

    @property
    def is_killed(self) -> bool:
        return self.status in ("Killed", "Timeout")

    @contextlib.contextmanager
    def made_in(self, top: Path) -> Iterator[None]:
        path = top / self.file
        original = path.read_bytes()
        lines = original.decode().splitlines(keepends=True)
        before = "".join(lines[:self.start[0] - 1]) + lines[self.start[0] - 1][:self.start[1] - 1]
        after = lines[self.end[0] - 1][self.end[1] - 1:] + "".join(lines[self.end[0]:])
        path.write_bytes((before + self.replacement + after).encode())
        try:
            yield
        finally:
            path.write_bytes(original)


def mutants_in(report: Path) -> dict[str, Edit]:
    def place(position: Any) -> tuple[int, int]:
        return position["line"], position["column"]

    edits = [Edit(path, place(mutant["location"]["start"]), place(mutant["location"]["end"]),
                  mutant["replacement"], mutant["status"])
             for path, file in json.loads((report / "mutation.json").read_text())["files"].items()
             for mutant in file["mutants"]]
    return {edit.name: edit for edit in edits}


class Checkout:
    """The suite is generated and scored once for each build of Allele, on one core."""

    def __init__(self, files: Sequence[Path], words: Sequence[str]) -> None:
        tools = [DRIVER, *sorted((DRIVER.parents[1] / "lib" / "allele").glob("allele-*"))]
        self.top = CACHE / "checkouts" / f"{files[0].stem}-{fingerprint(*files, words, *tools)}"
        self.suite = self.top / "allele-tests"
        timing = self.top / ".git" / "seconds"
        if not timing.exists():
            shutil.rmtree(self.top, ignore_errors=True)
            self.top.mkdir(parents=True)
            for file in files:
                shutil.copy(file, self.top)
            self.allele("gen", "--jobs", "1", *words, files[0].name)
            for command in ("init", "add .", "-c user.name=bench -c user.email= commit -m suite"):
                run(["git", *command.split()], self.top)
            start = time.monotonic()
            self.allele("mutate", "--jobs", "1")
            timing.write_text(str(time.monotonic() - start))
        run(["git", "checkout", "."], self.top)
        self.seconds_to_score = float(timing.read_text())
        self.mutants = mutants_in(self.suite / "report")
        self.report = json.loads((self.suite / "report.json").read_text())

    def allele(self, *words: str | Path) -> str:
        return run([DRIVER, *words], self.top)

    def build_plainly(self) -> Path:
        """With nothing of Allele's, and only what is out of date."""
        build = self.top / ".git" / "plain"
        if not (build / "build.ninja").exists():
            run(["cmake", "-S", self.suite, "-B", build, "-GNinja", "-DCMAKE_C_COMPILER=clang-22",
                 "-DCMAKE_CXX_COMPILER=clang++-22", f"-DCMAKE_C_FLAGS={FLAGS}", f"-DCMAKE_CXX_FLAGS={FLAGS}"])
        run(["ninja", "-C", build, "-j1"])
        return build

    def passes_plainly(self) -> bool:
        build = self.build_plainly()
        (build / "scratch").mkdir(exist_ok=True)
        environment = {**os.environ, "ASAN_OPTIONS": "symbolize=0:hard_rss_limit_mb=2000"}
        return all(subprocess.run([CONFINE, build / "scratch", str(SECONDS_FOR_SUITE), build / program,
                                   "--gtest_fail_fast"], env=environment, stdout=subprocess.DEVNULL,
                                  stderr=subprocess.DEVNULL).returncode == 0
                   for program in self.report["programs"])


def of_library(name: str, seconds: int) -> Checkout:
    subject = subjects.load(name)
    return Checkout([*subject.sources, Path(subject.api or "")],
                    ["--time", str(seconds), "--criteria", "branch,mcdc,fault,mutation"])
