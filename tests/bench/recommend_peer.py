"""EARLY ASKED HIDDEN: the hit rates among ten of the best sellers and of cosine item-kNN.

Each file has a basket on each line, between tabs. Item-kNN is given its best k on these baskets.
"""
import importlib
import sys
from typing import Any

import numpy as np

TOP = 10
NEIGHBOURS = (5, 20, 100, 500)
sparse = importlib.import_module("scipy.sparse")


def read(path: str) -> list[list[str]]:
    with open(path, encoding="utf-8") as file:
        return [line.rstrip("\n").split("\t") for line in file]


def matrix(baskets: list[list[str]], numbers: dict[str, int]) -> Any:
    cells = [(row, numbers[item]) for row, basket in enumerate(baskets)
             for item in basket if item in numbers]
    return sparse.csr_matrix((np.ones(len(cells), np.float32), tuple(zip(*cells))),
                             shape=(len(baskets), len(numbers)))


def nearest(similar: Any, k: int) -> Any:
    """Keeps the k greatest of each row."""
    kept = similar.copy()
    for start, end in zip(kept.indptr, kept.indptr[1:]):
        row = kept.data[start:end]
        if len(row) > k:
            row[np.argpartition(-row, k)[k:]] = 0
    kept.eliminate_zeros()
    return kept


def hit_rate(scores: Any, asked: Any, hidden: Any) -> float:
    scores[asked.nonzero()] = -1
    best = np.argpartition(-scores, TOP, axis=1)[:, :TOP]
    return float((best == hidden[:, None]).any(axis=1).mean())


def main() -> None:
    early, later, answers = map(read, sys.argv[1:])
    numbers = {item: i for i, item in enumerate(sorted({i for basket in early for i in basket}))}
    known, asked = matrix(early, numbers), matrix(later, numbers)
    hidden = np.array([numbers.get(answer[0], -1) for answer in answers])
    counts = np.asarray(known.sum(axis=0)).ravel()
    popular = np.tile(counts / len(early), (len(later), 1))
    scale = sparse.diags(counts ** -0.5)
    similar = (scale @ (known.T @ known) @ scale).tocsr()
    similar.setdiag(0)
    knn = max(hit_rate((asked @ nearest(similar, k)).toarray() + 1e-6 * popular, asked, hidden)
              for k in NEIGHBOURS)
    print(f"{hit_rate(popular, asked, hidden):.3f} {knn:.3f}")


if __name__ == "__main__":
    main()
