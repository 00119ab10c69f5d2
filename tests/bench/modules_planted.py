"""Matrices with planted modules, and the scores of modules that are written as gMSR does.

modules_planted.py write KIND: the matrix as CSV, and its modules in the file `planted`.
modules_planted.py recovery FOUND: the mean over those of the best Jaccard index of cells.
modules_planted.py subtypes FOUND MATRIX: the same of columns, whose names are their subtypes.
"""
import sys

import numpy as np

ROWS, COLS, MODULES = 1500, 100, 5

Module = tuple[set[int], set[int]]


def write(kind: str) -> None:
    """In a chain of overlapping modules, each shares 30% of its rows and columns with the next."""
    random = np.random.default_rng(7)
    values = random.normal(size=(ROWS, COLS))
    rows, cols = random.permutation(ROWS), random.permutation(COLS)
    with open("planted", "w") as planted:
        for _ in range(0 if kind == "noise" else MODULES):
            height, width = random.integers(30, 90), random.integers(10, 19)
            block = np.ix_(rows[:height], cols[:width])
            if kind == "profile":
                offsets, scales = random.normal(size=(2, height, 1))
                values[block] = .2 * values[block] + offsets + scales * random.normal(size=width)
            else:
                shifts = [-2.5, 2.5] if kind == "mixed" else [2.5]
                values[block] += random.choice(shifts, (height, 1))
            print(*(",".join(map(str, side.ravel() + 1)) for side in block), sep=";", file=planted)
            step = .7 if kind == "overlapping" else 1
            rows, cols = rows[int(step * height):], cols[int(step * width):]
    np.savetxt(sys.stdout, values, "%.3f", ",")


def read(path: str) -> list[Module]:
    with open(path) as lines:
        return [(set(map(int, rows.split(","))), set(map(int, cols.split(","))))
                for rows, cols in (line.split(";") for line in lines)]


def jaccard(a: Module, b: Module) -> float:
    shared = len(a[0] & b[0]) * len(a[1] & b[1])
    return shared / (len(a[0]) * len(a[1]) + len(b[0]) * len(b[1]) - shared)


def match(wanted: list[Module], found: list[Module]) -> None:
    best = [max((jaccard(a, b) for b in found), default=0) for a in wanted]
    print(f"{np.mean(best):.2f}")


if sys.argv[1] == "write":
    write(sys.argv[2])
elif sys.argv[1] == "recovery":
    match(read("planted"), read(sys.argv[2]))
else:
    with open(sys.argv[3]) as matrix:
        names = matrix.readline().split()[1:]
    match([({1}, {j for j, name in enumerate(names, 1) if name == kind}) for kind in set(names)],
          [({1}, cols) for _, cols in read(sys.argv[2])])
