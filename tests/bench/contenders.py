"""One run of Allele, or of libFuzzer with an API harness, on one core."""

import json
import os
import re
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from subjects import Subject, compile_all, fingerprint, link, run

COVERAGE = ["-O0", "-fprofile-instr-generate", "-fcoverage-mapping", "-fcoverage-mcdc"]
CHECKPOINTS = (1 / 60, 1 / 20, 1 / 8, 1 / 4, 1 / 2, 1)


@dataclass
class Result:
    """Counts are of the library's sources, headers apart. `curve` holds (seconds, branches).

    Each tool has its own count of MC/DC conditions, and Allele's can be higher than llvm-cov's.
    """

    branches: int
    mcdc_percent: float
    executions: int
    curve: list[tuple[float, int]]


def export(subject: Subject, objects: Sequence[Path], profile: str) -> Any:
    command = ["llvm-cov-22", "export", "--skip-expansions", profile]
    command += [f"--object={path}" for path in objects]
    return json.loads(run([*command, "--sources", *subject.sources]))["data"][0]


def count_branches(subject: Subject) -> int:
    """As llvm-cov's summary does."""
    objects = compile_all(subject.sources, [*subject.flags, *COVERAGE])
    return int(export(subject, objects, "--empty-profile")["totals"]["branches"]["count"])


def confined(work: Path, command: list[str]) -> str:
    """A harness has no sandbox of its own. Returns standard error, however the command ends."""
    jail = ["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--chdir", str(work),
            "--bind", str(work), str(work), "--unshare-net", "--unshare-pid", "--die-with-parent"]
    return subprocess.run([*jail, *command], capture_output=True, text=True, errors="replace").stderr


def fuzz(fuzzer: Path, flags: list[str], seconds: int, seed: int, core: int, work: Path) -> int:
    """Fills `work`/corpus, and returns the executions. If libFuzzer stops, it is started again."""
    (work / "corpus").mkdir()
    deadline, executions = time.time() + seconds, 0
    while (left := round(deadline - time.time())) > 0:
        log = confined(work, ["taskset", "-c", str(core), str(fuzzer), "corpus", *flags, "-timeout=2",
                              "-print_final_stats=1", f"-seed={seed}", f"-max_total_time={left}"])
        executions += sum(map(int, re.findall(r"number_of_executed_units: (\d+)", log)))
        seed += 1000
    return executions


class Allele:
    def __init__(self, subject: Subject, driver: Path, options: Sequence[str], probes: str = "",
                 is_api_only: bool = True) -> None:
        os.environ["ALLELE_CRITERIA"] = probes
        plugin = Path(run([driver, "config", "plugin"]).strip())
        libs = run([driver, "config", "libs"]).split()
        sources = [*filter(None, [subject.umbrella]), *subject.sources]
        flags = [*subject.flags, "-O2", f"-fpass-plugin={plugin}"]
        objects = compile_all(sources, flags, fingerprint(plugin, probes))
        self.subject, self.options = subject, [*options, *["--api-only"] * is_api_only]
        self.program = link(objects, libs, fingerprint(Path(libs[0])))
        self.identity = fingerprint(self.program.name, self.options)

    def run(self, seconds: int, seed: int, core: int, work: Path) -> Result:
        api = ["--api", self.subject.api] if self.subject.api else []
        run(["taskset", "-c", str(core), self.program, "--time", str(seconds), "--seed", str(seed),
             "--jobs", "1", *api, "--out", work / "suite", *self.options])
        report = json.loads((work / "suite" / "report.json").read_text())
        files = [file for file in report["files"] if Path(file["path"]) in self.subject.sources]
        shown, conditions = (sum(file["mcdc"][key] for file in files) for key in ("covered", "total"))
        return Result(
            branches=sum(file["branches"]["covered"] for file in files),
            mcdc_percent=100 * shown / conditions,
            executions=report["executions"],
            curve=[(point["seconds"], point["in_sources"]) for point in report["progress"]],
        )


class LibFuzzer:
    """With value profile and no sanitizer, from an empty corpus."""

    def __init__(self, subject: Subject) -> None:
        def build(flags: list[str]) -> Path:
            objects = compile_all([*subject.sources, subject.harness], [*subject.flags, *flags])
            return link(objects, [*flags, "-fsanitize=fuzzer"])

        self.subject = subject
        self.fuzzer, self.replayer = build(["-O2", "-fsanitize=fuzzer-no-link"]), build(COVERAGE)
        self.identity = self.fuzzer.name

    def run(self, seconds: int, seed: int, core: int, work: Path) -> Result:
        start = time.time()
        executions = fuzz(self.fuzzer, ["-use_value_profile=1"], seconds, seed, core, work)

        # An input that a smaller one has replaced is gone by now, so the early points are a little low.
        waiting = sorted((work / "corpus").iterdir(), key=lambda path: path.stat().st_mtime)
        curve = []
        for number, share in enumerate(CHECKPOINTS):
            batch = work / f"batch{number}"
            batch.mkdir()
            while waiting and (share == 1 or waiting[0].stat().st_mtime <= start + share * seconds):
                waiting[0].rename(batch / waiting[0].name)
                waiting.pop(0)
            replay = [str(self.replayer), batch.name, "-runs=0"]
            confined(work, ["env", "LLVM_PROFILE_FILE=%m.profraw", *replay])
            branches, mcdc_percent = self.measure(work)
            curve.append((share * seconds, branches))
        return Result(branches, mcdc_percent, executions, curve)

    def measure(self, work: Path) -> tuple[int, float]:
        """As in Allele's report, an outcome counts once, in whichever copy of its function it ran."""
        run(["llvm-profdata-22", "merge", *work.glob("*.profraw"), "-o", work / "merged"])
        data = export(self.subject, [self.replayer], f"--instr-profile={work / 'merged'}")
        outcomes = {
            (function["filenames"][0], *function["regions"][0][:2], *branch[:4], branch[6], side)
            for function in data["functions"] if Path(function["filenames"][0]) in self.subject.sources
            for branch in function["branches"] for side in (4, 5) if branch[side]
        }
        return len(outcomes), data["totals"]["mcdc"]["percent"]
