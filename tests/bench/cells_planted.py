"""Sparse counts of single cells with planted types, and how well modules match those.

cells_planted.py write GENES CELLS MARKERS SEED: the counts, in Matrix Market.
cells_planted.py score CELLS: for each type, the best Jaccard index with a module's `cols`, which
come as JSON Lines of indices.
"""
import json
import sys

import numpy as np
from numpy.typing import NDArray

SHARES = (.3, .15, .1, .05, .02, .01, .005, .002)  # the other cells have no type


def types_of(cells: int) -> list[NDArray[np.int64]]:
    order = np.random.default_rng(0).permutation(cells)
    return np.split(order, (np.cumsum(SHARES) * cells).astype(int))[:-1]


def digits(count: int, end: str) -> NDArray[np.uint8]:
    """The numbers under `count` as text of one width."""
    width = len(str(count))
    text = "".join(f"{number:{width}}{end}" for number in range(count))
    return np.frombuffer(text.encode(), np.uint8).reshape(count, -1)


def write(genes: int, cells: int, markers: int, seed: int) -> None:
    """A gene's reads fall on the cells by depth. A marker has three times as many, plus 0.7."""
    random = np.random.default_rng(seed)
    means = 2 ** random.normal(-5.5, 2, genes)
    depths = 2 ** random.normal(0, .8, cells)
    lots = random.choice(cells, 200 * cells, p=depths / depths.sum()).astype(np.int32)
    marked = dict(zip(random.permutation(genes), types_of(cells) * markers))
    cell_text, count_text = digits(cells + 1, " ")[1:], digits(100, "\n")
    lines, entries = [], 0
    for gene, gene_text in enumerate(digits(genes + 1, " ")[1:]):
        reads = random.integers(len(lots), size=random.poisson(means[gene] * depths.sum()))
        counts = np.bincount(lots[reads], minlength=cells)
        if gene in marked:
            counts[marked[gene]] += random.poisson(depths[marked[gene]] * (2 * means[gene] + .7))
        found = np.flatnonzero(counts > 0)
        entries += len(found)
        lines.append(np.hstack([np.tile(gene_text, (len(found), 1)), cell_text.take(found, 0),
                                count_text.take(counts[found], 0, mode="clip")]).tobytes())
    header = f"%%MatrixMarket matrix coordinate integer general\n{genes} {cells} {entries}\n"
    sys.stdout.buffer.writelines([header.encode(), *lines])


def score(cells: int) -> None:
    found = [set(json.loads(line)["cols"]) for line in sys.stdin]
    for share, members in zip(SHARES, (set(members + 1) for members in types_of(cells))):
        match = max((len(members & cols) / len(members | cols) for cols in found), default=0)
        print(f"{share:.1%}: {match:.2f}", end=", ")
    print(len(found), "modules")


if sys.argv[1] == "write":
    write(*map(int, sys.argv[2:]))
else:
    score(int(sys.argv[2]))
