"""Prints a suite's figure for a criterion, and each of its goals."""

import json
import sys
from pathlib import Path

suite, criterion = Path(sys.argv[1]), sys.argv[2]
report = json.loads((suite / "report.json").read_text())
details = json.loads((suite / "report/details.json").read_text())
print(criterion, json.dumps(report["criteria"][criterion]))
print(*sorted(f"{details['functions'][goal['function']]['name']} {'covered' if goal['tests'] else 'open'}"
              f" {goal['text']}"
              for goal in details["goals"] if goal.get("criterion") == criterion), sep="\n")
for constant in report["constant_conditions"]:
    print("constant", constant["line"], constant["condition"])
for large in report["too_large"]:
    print("too large", large["line"], large["what"])
print("end")
