"""MSR with numpy, a batch of biclusters at a time.

Usage: msr_numpy.py MATRIX.csv BICLUSTERS.csv HEIGHT. Each line of BICLUSTERS.csv holds a
bicluster's rows and then its columns, from 1. Prints the seconds of the scoring alone, at the best
of several batch sizes, and the sum of the scores.
"""
import sys
import time

import numpy as np
from numpy.typing import NDArray


def score(matrix: NDArray[np.float64], members: NDArray[np.int64], height: int,
          batch: int) -> tuple[float, float]:
    total = 0.0
    start = time.perf_counter()
    for first in range(0, len(members), batch):
        part = members[first:first + batch]
        cells = matrix.take(part[:, :height, None] * matrix.shape[1] + part[:, None, height:])
        cells -= cells.mean(axis=2, keepdims=True)
        cells -= cells.mean(axis=1, keepdims=True)
        total += float(np.vdot(cells, cells)) / cells[0].size
    return time.perf_counter() - start, total


def main() -> None:
    matrix = np.loadtxt(sys.argv[1], delimiter=",")
    members = np.loadtxt(sys.argv[2], delimiter=",", dtype=np.int64) - 1
    height = int(sys.argv[3])
    batch = min((16, 64, 256, 1024), key=lambda size: score(matrix, members[:30000], height, size))
    seconds, total = score(matrix, members, height, batch)
    print(f"{seconds:.3f} {total:.8g}")


if __name__ == "__main__":
    main()
