"""For each function that trace.h has seen: the rank of its calls' counts of marks, and the distinct calls."""

import sys
from fractions import Fraction


def rank_of(rows):
    rows = [row for row in rows if any(row)]
    if not rows:
        return 0
    first, *rest = rows
    pivot = next(index for index, entry in enumerate(first) if entry)
    shares = [Fraction(row[pivot], first[pivot]) for row in rest]
    return 1 + rank_of([[theirs - ours * share for ours, theirs in zip(first, row)]
                        for row, share in zip(rest, shares)])


calls = {}
for line in sys.stdin:
    if line.startswith("trace "):
        _, function, marks = line.rstrip("\n").split(" ")
        calls.setdefault(function, set()).add(marks)
for function, seen in sorted(calls.items()):
    letters = set("".join(seen))
    rank = rank_of([[1, *map(marks.count, letters)] for marks in seen])
    print(function, "rank", rank, "saw", *sorted(seen), ".")
