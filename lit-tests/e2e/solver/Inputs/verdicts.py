"""Prints each branch outcome that a report.json calls infeasible, and each file's counts."""

import json
import sys

report = json.load(open(sys.argv[1]))
for file in report["files"]:
    for goal in sorted(file["branches"]["open"], key=lambda goal: goal["line"]):
        if "infeasible" in goal:
            print(f"{goal['line']}: `{goal['condition']}` {goal['outcome']}: {goal['infeasible']}")
    branches = file["branches"]
    print(f"{branches['covered']} of {branches['total']} covered, {branches['infeasible']} infeasible;",
          f"MC/DC {file['mcdc']['infeasible']} infeasible")
print("the solver reached", report["solver"]["branches_reached"])
