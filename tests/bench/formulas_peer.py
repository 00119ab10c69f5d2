"""formulas_peer.py STEM...: LightGBM's defaults on STEM.train, on one thread, tested on STEM.test.

Prints the stem, the median seconds of the fit, the RMSE and the leaves.
"""
import csv
import importlib
import statistics
import sys
import time

import numpy as np

lightgbm = importlib.import_module("lightgbm")


def read(path: str) -> list[list[str]]:
    with open(path, newline="") as file:
        return list(csv.reader(file))[1:]


def encode(cells: tuple[str, ...]) -> tuple[list[float], bool]:
    """Gives the numbers, or else the codes of categories, and whether they are codes."""
    try:
        return [float(cell or "nan") for cell in cells], False
    except ValueError:
        codes = {value: code for code, value in enumerate(sorted(set(cells)))}
        return [codes[cell] for cell in cells], True


def race(stem: str) -> None:
    learned = read(f"{stem}.train")
    columns = [encode(cells) for cells in zip(*learned, *read(f"{stem}.test"))]
    train, test = np.split(np.array([values for values, _ in columns]).T.copy(), [len(learned)])
    categories = [place for place, (_, coded) in enumerate(columns) if coded]
    times = []
    for _ in range(3):
        start = time.perf_counter()
        data = lightgbm.Dataset(train[:, :-1].copy(), train[:, -1].copy(),
                                categorical_feature=categories)
        model = lightgbm.train({"num_threads": 1, "verbose": -1}, data)
        times.append(time.perf_counter() - start)
    error = np.sqrt(np.mean((model.predict(test[:, :-1].copy()) - test[:, -1]) ** 2))
    leaves = sum(tree["num_leaves"] for tree in model.dump_model()["tree_info"])
    print(stem, statistics.median(times), error, leaves)


for name in sys.argv[1:]:
    race(name)
