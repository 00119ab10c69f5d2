"""Clustering by scikit-learn and faiss. Prints the seconds that a run takes, and its mean F.

    text TAR K SEEDS              TF-IDF, LSA(100) and KMeans(n_init=10), from texts in memory
    tsv TABLE LABELS K SEEDS      the same for the second column of a table
    mat CLUTO LABELS K SEEDS      the same for a matrix of counts
    sklearn TABLE LABELS K STARTS RUNS
    faiss TABLE LABELS K STARTS RUNS
        k-means of a table that polars reads, for each K of a range; the best F
    blobs N D K SPREAD OUT LABELS writes such a table, of N rows around K centres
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


def read_labels(path: str) -> list[str]:
    with open(path, encoding="utf-8") as file:
        return file.read().splitlines()


def report_lsa(weigh: Callable[[], Any], labels: list[str], k: str, seeds: str) -> None:
    svd, kmeans = load("sklearn.decomposition.TruncatedSVD"), load("sklearn.cluster.KMeans")
    normalize = load("sklearn.preprocessing.normalize")

    def run(seed: int) -> Any:
        reduced = normalize(svd(100, random_state=seed).fit_transform(weigh()))
        return kmeans(int(k), n_init=10, random_state=seed).fit_predict(reduced)

    report(run, labels, seeds)


def report_texts(texts: list[str], labels: list[str], k: str, seeds: str) -> None:
    """Text that is mostly beyond ASCII is taken for Chinese, and cut into pairs of characters."""
    tfidf = load("sklearn.feature_extraction.text.TfidfVectorizer")
    sample = "".join(texts[:100])
    words: dict[str, Any] = {"stop_words": "english"}
    if 2 * len(sample.encode("ascii", "ignore")) < len(sample):
        words = {"analyzer": "char", "ngram_range": (2, 2)}
    report_lsa(lambda: tfidf(min_df=2, max_df=0.5, **words).fit_transform(texts), labels, k, seeds)


def text(path: str, k: str, seeds: str) -> None:
    with tarfile.open(path) as archive:
        files = [(member.name, archive.extractfile(member)) for member in archive]
        texts = [file.read().decode("utf-8", "replace") for _, file in files if file]
    report_texts(texts, [name.split("/")[0] for name, _ in files], k, seeds)


def tsv(path: str, labels: str, k: str, seeds: str) -> None:
    with open(path, encoding="utf-8", newline="\n") as file:
        texts = [line.split("\t", 1)[1] for line in file][1:]
    report_texts(texts, read_labels(labels), k, seeds)


def mat(path: str, labels: str, k: str, seeds: str) -> None:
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
    tfidf = load("sklearn.feature_extraction.text.TfidfTransformer")
    report_lsa(lambda: tfidf().fit_transform(matrix), read_labels(labels), k, seeds)


def report_table(fit: Callable[[Any, int], Any], path: str, labels: str, k: str, runs: str) -> None:
    read_csv, contiguous = load("polars.read_csv"), load("numpy.ascontiguousarray")
    ends = [int(end) for end in k.split("..")]
    seconds = []
    for _ in range(int(runs)):
        start = time.perf_counter()
        rows = contiguous(read_csv(path, has_header=False).to_numpy(), dtype="float32")
        found = [fit(rows, count) for count in range(ends[0], ends[-1] + 1)]
        seconds.append(time.perf_counter() - start)
    best = max(f_measure(read_labels(labels), own.tolist()) for own in found)
    print(statistics.median(seconds), f"{best:.3f}")


def sklearn(path: str, labels: str, k: str, starts: str, runs: str) -> None:
    kmeans = load("sklearn.cluster.KMeans")

    def fit(rows: Any, count: int) -> Any:
        return kmeans(count, n_init=int(starts), random_state=1).fit_predict(rows)

    report_table(fit, path, labels, k, runs)


def faiss(path: str, labels: str, k: str, starts: str, runs: str) -> None:
    kmeans = load("faiss.Kmeans")

    def fit(rows: Any, count: int) -> Any:
        model = kmeans(rows.shape[1], count, nredo=int(starts), seed=1)
        model.train(rows)
        return model.assign(rows)[1]

    report_table(fit, path, labels, k, runs)


def blobs(n: str, d: str, k: str, spread: str, out: str, labels: str) -> None:
    normal, savetxt = load("numpy.random.default_rng")(1).normal, load("numpy.savetxt")
    own = [row % int(k) for row in range(int(n))]
    rows = normal(0, float(spread), (int(k), int(d)))[own] + normal(size=(int(n), int(d)))
    savetxt(out, rows, fmt="%.4f", delimiter=",")
    savetxt(labels, own, fmt="%d")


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
    jobs: dict[str, Callable[..., None]] = {
        "text": text, "tsv": tsv, "mat": mat, "sklearn": sklearn, "faiss": faiss,
        "blobs": blobs, "draw": draw,
    }
    jobs[sys.argv[1]](*sys.argv[2:])
