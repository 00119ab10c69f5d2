"""Document clustering by scikit-learn. Prints the seconds that a run takes, and its mean F.

    text TAR K SEEDS              TF-IDF, LSA(100) and KMeans(n_init=10), from texts in memory
    vectors CLUTO LABELS K SEEDS  the same KMeans on vectors that are given
    draw TAR K MOST SEED OUT      writes a tar of K topics at random, with up to MOST texts of each
"""
import importlib
import random
import statistics
import sys
import tarfile
import time
from collections import Counter
from typing import Any, Callable


def load(name: str) -> Any:
    module, member = name.rsplit(".", 1)
    return getattr(importlib.import_module(module), member)


def f_measure(labels: list[str], clusters: list[int]) -> float:
    of_label, of_cluster, both = Counter(labels), Counter(clusters), Counter(zip(labels, clusters))
    return sum(
        size * max(2 * both[label, k] / (size + other) for k, other in of_cluster.items())
        for label, size in of_label.items()
    ) / len(labels)


def report(run: Callable[[int], Any], labels: list[str], seeds: str) -> None:
    seconds, scores = [], []
    for seed in range(1, int(seeds) + 1):
        start = time.perf_counter()
        clusters = list(run(seed))
        seconds.append(time.perf_counter() - start)
        scores.append(f_measure(labels, clusters))
    print(statistics.median(seconds), f"{statistics.fmean(scores):.3f}")


def text(path: str, k: str, seeds: str) -> None:
    with tarfile.open(path) as archive:
        files = [(member.name, archive.extractfile(member)) for member in archive]
        texts = [file.read().decode("utf-8", "replace") for _, file in files if file]
    tfidf = load("sklearn.feature_extraction.text.TfidfVectorizer")
    svd, kmeans = load("sklearn.decomposition.TruncatedSVD"), load("sklearn.cluster.KMeans")
    normalize = load("sklearn.preprocessing.normalize")

    def run(seed: int) -> Any:
        terms = tfidf(stop_words="english", min_df=2, max_df=0.5).fit_transform(texts)
        reduced = normalize(svd(100, random_state=seed).fit_transform(terms))
        return kmeans(int(k), n_init=10, random_state=seed).fit_predict(reduced)

    report(run, [name.split("/")[0] for name, _ in files], seeds)


def vectors(path: str, labels: str, k: str, seeds: str) -> None:
    values: list[float] = []
    indices: list[int] = []
    starts = [0]
    with open(path, encoding="ascii") as lines:
        rows, terms, _ = map(int, next(lines).split())
        for fields in map(str.split, lines):
            indices += (int(field) - 1 for field in fields[::2])
            values += map(float, fields[1::2])
            starts.append(len(values))
    matrix = load("scipy.sparse.csr_matrix")((values, indices, starts), (rows, terms))
    kmeans = load("sklearn.cluster.KMeans")
    with open(labels, encoding="utf-8") as file:
        report(lambda seed: kmeans(int(k), n_init=10, random_state=seed).fit_predict(matrix),
               file.read().split(), seeds)


def draw(path: str, k: str, most: str, seed: str, out: str) -> None:
    chance = random.Random(int(seed))
    topics: dict[str, list[tarfile.TarInfo]] = {}
    with tarfile.open(path) as archive, tarfile.open(out, "w") as drawn:
        for member in archive:
            topics.setdefault(member.name.split("/")[0], []).append(member)
        for topic in chance.sample(sorted(topics), int(k)):
            for member in chance.sample(topics[topic], min(int(most), len(topics[topic]))):
                drawn.addfile(member, archive.extractfile(member))


if __name__ == "__main__":
    jobs: dict[str, Callable[..., None]] = {"text": text, "vectors": vectors, "draw": draw}
    jobs[sys.argv[1]](*sys.argv[2:])
