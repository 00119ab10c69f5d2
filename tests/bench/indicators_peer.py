"""Takes 50 greedy steps over the products of a table's columns, which SciPy holds sparse.

Usage: indicators_peer.py TABLE.csv, with the target last. Every fifth row is held out, as gria-fit
does it. Prints the seconds, with reading, and the holdout's RMSE.
"""
import importlib
import sys
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

polars = importlib.import_module("polars")
sparse = importlib.import_module("scipy.sparse")
preprocessing = importlib.import_module("sklearn.preprocessing")

STEPS = 50  # as many as gria-fit's iterations


def inputs_of(column: Any) -> Any:
    """A standardised number, or an indicator for each value of a text."""
    if column.dtype.is_numeric():
        values = column.fill_null(column.median()).to_numpy().reshape(-1, 1)
        return sparse.csr_matrix((values - values.mean()) / (values.std() or 1))
    codes = column.fill_null("").rank("dense").to_numpy().astype(np.int32) - 1
    return sparse.csr_matrix((np.ones(len(codes)), codes, np.arange(len(codes) + 1)))


def pursue(terms: Any, target: NDArray[np.float64]) -> tuple[list[int], NDArray[np.float64]]:
    """Orthogonal matching pursuit from term 0, the constant. Gives the terms and their weights."""
    rows = len(target)
    squares = np.ravel(terms.power(2).sum(axis=0)) - np.ravel(terms.sum(axis=0)) ** 2 / rows
    lengths = np.where(squares > 1e-9, np.sqrt(np.abs(squares)), np.inf)
    basis = np.full((STEPS + 1, rows), rows ** -0.5)
    residuals = target - target.mean()
    chosen = [0]
    for step in range(1, STEPS + 1):
        chosen.append(int(np.argmax(np.abs(terms.T @ residuals) / lengths)))
        column = terms[:, chosen[-1]].toarray().ravel()
        column -= (basis[:step] @ column) @ basis[:step]
        basis[step] = column / np.linalg.norm(column)
        residuals -= (basis[step] @ residuals) * basis[step]
    return chosen, np.linalg.solve(basis @ terms[:, chosen], basis @ target).astype(np.float64)


def main() -> None:
    start = time.perf_counter()
    *columns, last = polars.read_csv(sys.argv[1], infer_schema_length=None).get_columns()
    inputs = sparse.hstack([inputs_of(column) for column in columns], format="csr")
    terms = preprocessing.PolynomialFeatures(2).fit_transform(inputs)
    target = last.to_numpy().astype(np.float64)
    fitted = np.arange(len(target)) % 5 != 4
    chosen, weights = pursue(terms[fitted].tocsc(), target[fitted])
    seconds = time.perf_counter() - start
    errors = terms[~fitted][:, chosen] @ weights - target[~fitted]
    print(f"{seconds:.4f} {np.sqrt(np.mean(errors ** 2)):.6g}")


if __name__ == "__main__":
    main()
