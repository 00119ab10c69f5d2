"""LightGBM at its defaults, on CSV files that have a header and the class last.

code TRAIN TEST   writes TRAIN.coded and TEST.coded, with categories as the integers that it needs
train TRAIN N     fits TRAIN.coded on N threads and saves the model; prints the seconds
tree TRAIN N      the same with one tree of up to 1,024 leaves
predict TEST N    loads that model and applies it to TEST.coded; prints the seconds
score TEST        prints the AUC and the log loss of those predictions, and the model's leaves
all STEM...       does all of that for each STEM.train and STEM.test, and prints only the scores
"""
import csv
import importlib
import json
import sys
import time
from pathlib import Path

lightgbm = importlib.import_module("lightgbm")
numpy = importlib.import_module("numpy")
stats = importlib.import_module("scipy.stats")
MISSING = "", " ", "NA", "?"
SURVEYED_ROWS = 20000


def is_number(cell: str) -> bool:
    try:
        float(cell)
    except ValueError:
        return cell in MISSING
    return True


def code(paths: list[str]) -> None:
    with open(paths[0], newline="") as file:
        header, *rows = (row for _, row in zip(range(SURVEYED_ROWS), csv.reader(file)))
    last = len(header) - 1
    categories = [c for c in range(last) if not all(is_number(row[c]) for row in rows)]
    codes: dict[int, dict[str, int]] = {c: {} for c in [*categories, last]}
    for path in paths:
        with open(path, newline="") as file, open(path + ".coded", "w") as out:
            reader = csv.reader(file)
            next(reader)
            for row in reader:
                for c, known in codes.items():
                    if row[c] not in MISSING:
                        row[c] = str(known.setdefault(row[c], len(known)))
                cells = [row[-1], *row[:-1]]
                out.write(",".join("nan" if cell in MISSING else cell for cell in cells) + "\n")
    classes = len(codes[last])
    Path("lightgbm.json").write_text(json.dumps({
        "objective": "binary" if classes == 2 else "multiclass",
        "num_class": 1 if classes == 2 else classes,
        "categorical_column": ",".join(map(str, categories)),
        "verbose": -1}))


def train(path: str, threads: int, **more: int) -> float:
    settings = json.loads(Path("lightgbm.json").read_text()) | {"num_threads": threads} | more
    start = time.perf_counter()
    data = lightgbm.Dataset(path + ".coded", params=settings)
    lightgbm.train(settings, data).save_model("lightgbm.txt")
    return time.perf_counter() - start


def predict(path: str, threads: int) -> float:
    start = time.perf_counter()
    model = lightgbm.Booster(model_file="lightgbm.txt")
    numpy.save("lightgbm.npy", model.predict(path + ".coded", num_threads=threads))
    return time.perf_counter() - start


def score(path: str) -> None:
    given = numpy.load("lightgbm.npy")
    given = numpy.column_stack([1 - given, given]) if given.ndim == 1 else given
    truths = numpy.loadtxt(path + ".coded", delimiter=",", usecols=0, dtype=int)
    areas = []
    for k in numpy.unique(truths):
        hits = truths == k
        won = stats.rankdata(given[:, k])[hits].sum() - hits.sum() * (hits.sum() + 1) / 2
        areas.append(won / hits.sum() / (~hits).sum())
    loss = -numpy.log(given[numpy.arange(len(truths)), truths].clip(1e-6)).mean()
    lines = Path("lightgbm.txt").read_text().splitlines()
    leaves = sum(int(line.split("=")[1]) for line in lines if line.startswith("num_leaves="))
    print(numpy.mean(areas), loss, leaves)


def main() -> None:
    verb, path, *rest = sys.argv[1:]
    if verb == "code":
        code([path, *rest])
    elif verb == "score":
        score(path)
    elif verb == "tree":
        print(train(path, int(rest[0]), num_iterations=1, num_leaves=1024))
    elif verb == "all":
        for stem in path, *rest:
            code([stem + ".train", stem + ".test"])
            train(stem + ".train", 1)
            predict(stem + ".test", 1)
            score(stem + ".test")
    elif verb == "train":
        print(train(path, int(rest[0])))
    else:
        print(predict(path, int(rest[0])))


if __name__ == "__main__":
    main()
