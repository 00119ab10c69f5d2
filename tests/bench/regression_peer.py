"""Fits a sparse regression with scikit-learn or abess.

Usage: regression_peer.py omp|lasso|abess TABLE.csv DEGREE RUNS. The table has no header, and the
target last. Every fifth row is held out, as gria-fit does it. Prints the median seconds of the fit
alone, the holdout's RMSE, the number of terms, and the seconds with reading and standardising.
"""
import importlib
import statistics
import sys
import time
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

MOST_TERMS = 50  # as many as gria-fit's iterations can choose


def create_model(method: str, columns: int) -> Any:
    most = min(columns, MOST_TERMS)
    if method == "abess":  # it chooses by an information criterion, and has no folds
        return importlib.import_module("abess").LinearRegression(support_size=range(most + 1))
    selection = importlib.import_module("sklearn.model_selection")
    folds = selection.KFold(5, shuffle=True, random_state=0)
    models = importlib.import_module("sklearn.linear_model")
    if method == "omp":
        return models.OrthogonalMatchingPursuitCV(max_iter=most, cv=folds)
    return models.LassoCV(cv=folds)


def expand(inputs: NDArray[np.float64], fitted: NDArray[np.bool_],
           degree: int) -> NDArray[np.float64]:
    """The products of the standardised inputs, standardised in turn: gria-fit's candidates."""
    tools = importlib.import_module("sklearn.preprocessing")
    for step in (tools.StandardScaler(), tools.PolynomialFeatures(degree, include_bias=False),
                 tools.StandardScaler()):
        inputs = step.fit(inputs[fitted]).transform(inputs)
    return inputs


def main() -> None:
    method, path, degree, runs = sys.argv[1:]
    importlib.import_module("sklearn.preprocessing")
    start = time.perf_counter()
    table = np.loadtxt(path, delimiter=",")
    fitted = np.arange(len(table)) % 5 != 4
    terms, target = expand(table[:, :-1], fitted, int(degree)), table[:, -1]
    rows, values = terms[fitted], target[fitted]
    preparing = time.perf_counter() - start
    model = create_model(method, terms.shape[1])
    seconds = []
    warnings.simplefilter("ignore")
    for _ in range(int(runs)):
        start = time.perf_counter()
        model.fit(rows, values)
        seconds.append(time.perf_counter() - start)
    errors = terms[~fitted] @ model.coef_ + model.intercept_ - target[~fitted]
    rmse = np.sqrt(np.mean(errors ** 2))
    fitting = statistics.median(seconds)
    print(f"{fitting:.4f} {rmse:.4g} {np.count_nonzero(model.coef_)} {preparing + fitting:.4f}")


if __name__ == "__main__":
    main()
