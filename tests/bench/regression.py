#!/usr/bin/env python3
"""Makes killed mutants of cjson and tinyxml2 into bugs, by editing the source, for `locate` and `select`.

Numbers in macros, enumerations and constants are edited too, for `select` alone.
"""

import argparse
import json
import random
import re
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from checkout import Checkout, Edit, of_library

CONSTANT = re.compile(r"\s*(?:#define \w+ \(?|static const \w[\w ]* = |[A-Z_]+\s*= )(\d+)\b(?! <<)")


def constants_of(checkout: Checkout) -> list[Edit]:
    return [Edit(path.name, (number, found.start(1) + 1), (number, found.end(1) + 1), str(int(found[1]) + 1))
            for path in sorted(checkout.top.glob("*.[ch]*"))
            for number, line in enumerate(path.read_text().splitlines(), 1)
            if (found := CONSTANT.match(line)) and "VERSION" not in line]


def middle_rank(suspects: list[Any], edit: Edit, key: str) -> float:
    """`key` is a number that is lower for a more suspicious line."""
    own = min((each[key] for each in suspects
               if each["file"] == edit.file and edit.start[0] <= each["line"] <= edit.end[0]), default=None)
    if own is None:
        return float("inf")
    ahead = sum(suspect[key] < own for suspect in suspects)
    return float(ahead + (1 + sum(suspect[key] == own for suspect in suspects)) / 2)


def trial(checkout: Checkout, edit: Edit) -> Any:
    report = checkout.top / ".git" / "suspects"
    stored = checkout.top / ".git" / "trials" / edit.name
    if not stored.exists():
        with edit.made_in(checkout.top):
            start = time.monotonic()
            chosen = checkout.allele("select", "--since", "HEAD").strip().removeprefix("--gtest_filter=")
            middle = time.monotonic()
            passes = "every test passes" in checkout.allele("locate", "--jobs", "1", "--report", report)
        found = {} if passes else json.loads((report / "suspects.json").read_text())
        failing = set(found.get("failing", []))
        names = {test["name"] for test in checkout.report["tests"]}
        selected = names if chosen == "*" else names & set(chosen.split(":"))
        suspects = [{**suspect, "plain": -suspect["ochiai"]} for suspect in found.get("suspects", [])]
        stored.parent.mkdir(exist_ok=True)
        stored.write_text(json.dumps({
            "failing": len(failing), "missed": sorted(failing - selected),
            "saved": 1 - len(selected) / len(names), "rank": middle_rank(suspects, edit, "rank"),
            "plain": middle_rank(suspects, edit, "plain"), "select": middle - start,
            "locate": time.monotonic() - middle}))
    return json.loads(stored.read_text())


def measure(name: str, seconds: int, count: int, constant_count: int) -> str:
    checkout = of_library(name, seconds)
    killed = [edit for edit in checkout.mutants.values() if edit.is_killed]
    constants = constants_of(checkout)
    for edits in (killed, constants):
        random.Random(1).shuffle(edits)
    bugs = [trial(checkout, edit) for edit in killed[:count]]
    trials = bugs + [trial(checkout, edit) for edit in constants[:constant_count]]
    cells = [len(bugs),
             *(sum(bug[key] <= top for bug in bugs) for key in ("rank", "plain") for top in (1, 5)),
             len(trials), sum(each["failing"] for each in trials),
             sum(len(each["missed"]) for each in trials),
             round(100 * statistics.mean(each["saved"] for each in trials)),
             *(round(statistics.median(each[key] for each in trials), 1) for key in ("locate", "select"))]
    return f"| {name} | " + " | ".join(map(str, cells)) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", type=int, default=60, help="seconds of search for a library")
    parser.add_argument("--bugs", type=int, default=50, help="for each library")
    parser.add_argument("--constants", type=int, default=5, help="for each library")
    options = parser.parse_args()
    print("| Library | Bugs | First | Top five | First by Ochiai alone | Top five | Edits | Tests that fail "
          "| Missed | Saved, % | `locate`, s | `select`, s |\n" + "|---" * 12 + "|")
    with ThreadPoolExecutor() as pool:
        print(*pool.map(lambda name: measure(name, options.time, options.bugs, options.constants),
                        ["cjson", "tinyxml2"]), sep="\n")


if __name__ == "__main__":
    main()
