"""Lists the mutants in a report of mutation-testing-elements, and checks what its schema requires."""

import json
import sys

report = json.load(open(sys.argv[1]))
assert report["schemaVersion"] == "2" and set(report["thresholds"]) == {"high", "low"}
names = {test["id"]: test["name"] for file in report["testFiles"].values() for test in file["tests"]}
ids = set()
for path, file in report["files"].items():
    assert file["language"]
    for mutant in file["mutants"]:
        assert mutant["mutatorName"] and isinstance(mutant["id"], str) and mutant["id"] not in ids
        ids.add(mutant["id"])
        start, end = mutant["location"]["start"], mutant["location"]["end"]
        original = file["source"].split("\n")[start["line"] - 1][start["column"] - 1:end["column"] - 1]
        tests = [names[test] for test in mutant.get("coveredBy", [])]
        print(f"{path}:{start['line']}:{start['column']} `{original}` to `{mutant['replacement']}`",
              mutant["status"], *["by"] * bool(tests), *tests)
