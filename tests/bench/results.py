"""Runs each contender once for a seed and a length of time, a core each, and keeps the result."""

import dataclasses
import json
import os
import queue
import tempfile
from pathlib import Path

import subjects
from contenders import Allele, LibFuzzer, Result

SAVED = subjects.CACHE / "results"
CORES: "queue.Queue[int]" = queue.Queue()
for usable in os.sched_getaffinity(0):
    CORES.put(usable)


def result_of(contender: Allele | LibFuzzer, seconds: int, seed: int) -> Result:
    saved = SAVED / f"{contender.identity}-{seconds}-{seed}.json"
    if not saved.exists():
        core = CORES.get()
        try:
            with tempfile.TemporaryDirectory() as work:
                result = contender.run(seconds, seed, core, Path(work))
        finally:
            CORES.put(core)
        SAVED.mkdir(exist_ok=True)
        saved.write_text(json.dumps(dataclasses.asdict(result)))
    return Result(**json.loads(saved.read_text()))


def curve_of(contender: Allele, seconds: int, seed: int) -> Result:
    """With --api-only the search does not plan for its budget, so the start of a longer run will do."""
    lengths = [int(path.stem.split("-")[1]) for path in SAVED.glob(f"{contender.identity}-*-{seed}.json")]
    return result_of(contender, max([seconds, *lengths]), seed)


def branches_at(result: Result, seconds: float) -> int:
    return max((branches for at, branches in result.curve if at <= seconds), default=0)
