"""Usage: GENERATOR SUITE. Stops the search in several ways, and checks that no saved test is lost."""

import json
import random
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

generator, suite = sys.argv[1:]
corpus = Path(suite, "corpus.json")
command = [generator, "--jobs", "1", "--ranking", "pagerank", "--out", suite]


def saved():
    tests = json.loads(corpus.read_text())["tests"] if corpus.exists() else []
    return {json.dumps(test["nodes"]) for test in tests}


def covered():
    return json.loads(Path(suite, "report.json").read_text())["criteria"]["branch"]["covered"]


def start_and_wait_for_a_save(**options):
    before = corpus.exists() and corpus.stat().st_mtime_ns
    search = subprocess.Popen([*command, "--executions", str(10**12)], **options)
    while not corpus.exists() or corpus.stat().st_mtime_ns == before:
        assert search.poll() is None
        time.sleep(0.005)
    return search


# The moments differ from run to run, and nothing that is checked depends on them.
search = start_and_wait_for_a_save()
moments = random.Random(1)
for _ in range(20):
    before = saved()
    time.sleep(moments.uniform(0, 0.06))
    search.kill()
    search.wait()
    assert before <= saved(), "a saved test was lost"
    search = subprocess.Popen([*command, "--executions", str(10**12)])
search.kill()
search.wait()

# With no room to write, the run fails and the corpus stays.
before = corpus.read_bytes()
full = subprocess.run([*command, "--executions", "2000", "--criteria", "branch"],
                      capture_output=True, text=True,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024)))
assert full.returncode == 2 and "cannot write" in full.stderr, full
assert corpus.read_bytes() == before

# The saved tests alone make a suite.
subprocess.run([*command, "--no-search"], check=True)
assert covered() > 0
assert not list(Path(suite).rglob(".allele-draft*"))

# Ctrl-C writes the suite so far.
Path(suite, "report.json").unlink()
command.append("--fresh")
search = start_and_wait_for_a_save()
search.send_signal(signal.SIGINT)
assert search.wait() == 0 and covered() > 0
