"""Compares the verdicts in a report.json with the labels above the functions that they are about.

A finding belongs to the labelled function that its path starts in, or else that holds its line.
"""

import collections
import json
import re
import sys
from pathlib import Path

findings = json.loads(Path(sys.argv[1]).read_text())["findings"]
cases = {}
for source in map(Path, sys.argv[2:]):
    text = source.read_text()
    for match in re.finditer(r"^// (DEFECT|LOOK-ALIKE)\n.*?(\w+)\(.*?^}", text, re.S | re.M):
        lines = range(text.count("\n", 0, match.start()) + 1, text.count("\n", 0, match.end()) + 2)
        verdicts = [finding["verdict"] for finding in findings
                    if finding["class"] == "fault" and Path(finding["file"]).name == source.name
                    and (finding["path"] or [finding])[0]["line"] in lines]
        cases[source.stem, match[2], match[1]] = verdicts

tally = collections.Counter()
for (kind, name, label), verdicts in cases.items():
    verdict = next((word for word in ("confirmed", "open", "refuted") if word in verdicts), "unreported")
    tally[label, verdict] += 1
    print(kind, name, label, verdict)
for label in ("DEFECT", "LOOK-ALIKE"):
    words = ("confirmed", "refuted", "open", "unreported")
    print(f"{label}:", ", ".join(f"{tally[label, word]} {word}" for word in words))
