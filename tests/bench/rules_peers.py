"""Association rules by pyfim and mlxtend. Prints the seconds taken, and a check of the result.

    top FILE MIN_COUNT all|productive   the sum of the 1,000 best leverages, antecedents up to 4
    all FILE MIN_COUNT MIN_CONFIDENCE   the number of rules
    text FILE MIN_COUNT MIN_CONFIDENCE  the same, and the time includes reading the file
    orders FILE                         the same sum from Online Retail's CSV, at 0.5% support
"""
import gc
import importlib
import itertools
import sys
import time
from typing import Callable, Iterable, Iterator

import numpy as np

Rule = tuple[str, tuple[str, ...], int, int, int]
TOP = 1000
# pyfim 6.30 refuses its own default for `eval`, so it gets a measure that every rule passes.
PYFIM = {"zmin": 2, "mode": "o", "eval": "c", "thresh": 0}


def read_baskets(path: str) -> list[list[str]]:
    with open(path, encoding="utf-8") as file:
        text = file.read()
    separator = "," if "," in text else None
    return [line.split(separator) for line in text.splitlines()]


def productive(rules: Iterable[Rule], baskets: list[list[str]]) -> Iterator[Rule]:
    """Drops the rules that a shorter one matches, with bitsets made before the first is drawn."""
    rows: dict[str, list[int]] = {}
    for number, basket in enumerate(baskets):
        for item in basket:
            rows.setdefault(item, []).append(number)
    bits = {}
    for item, numbers in rows.items():
        flags = np.zeros(len(baskets), bool)
        flags[numbers] = True
        bits[item] = int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")

    def beats(rule: Rule, shorter: tuple[str, ...]) -> bool:
        cover = (1 << len(baskets)) - 1
        for item in shorter:
            cover &= bits[item]
        return rule[2] * cover.bit_count() > (cover & bits[rule[0]]).bit_count() * rule[3]

    for rule in rules:
        sizes = reversed(range(len(rule[1])))
        if all(beats(rule, z) for size in sizes for z in itertools.combinations(rule[1], size)):
            yield rule


def top(path: str, min_count: str, which: str) -> tuple[float, str]:
    fim = importlib.import_module("fim")
    baskets = read_baskets(path)
    n = len(baskets)
    start = time.perf_counter()
    rules = fim.arules(baskets, -int(min_count), 0, zmax=5, report="abh", **PYFIM)
    leverage = np.fromiter((c * n - a * b for _, _, c, a, b in rules), np.int64, len(rules))
    ranked: Iterable[Rule] = (rules[i] for i in np.argsort(-leverage))
    if which == "productive":
        ranked = productive(ranked, baskets)
    total = sum(c * n - a * b for _, _, c, a, b in itertools.islice(ranked, TOP)) / n / n
    return time.perf_counter() - start, f"{total:.8g}"


def every(path: str, min_count: str, min_confidence: str) -> tuple[float, str]:
    fim = importlib.import_module("fim")
    baskets = read_baskets(path)
    start = time.perf_counter()
    rules = fim.arules(baskets, -int(min_count), 100 * float(min_confidence), **PYFIM)
    return time.perf_counter() - start, str(len(rules))


def from_text(*arguments: str) -> tuple[float, str]:
    importlib.import_module("fim")
    start = time.perf_counter()
    baskets = read_baskets(arguments[0])
    reading = time.perf_counter() - start
    del baskets
    seconds, count = every(*arguments)
    return reading + seconds, count


def orders(path: str) -> tuple[float, str]:
    pandas = importlib.import_module("pandas")
    patterns = importlib.import_module("mlxtend.frequent_patterns")
    encoder = importlib.import_module("mlxtend.preprocessing").TransactionEncoder()
    start = time.perf_counter()
    lines = pandas.read_csv(path, usecols=["InvoiceNo", "StockCode", "Quantity"], dtype={0: str})
    baskets = lines[lines.Quantity > 0].groupby("InvoiceNo").StockCode.agg(list).tolist()
    table = pandas.DataFrame(encoder.fit_transform(baskets), columns=encoder.columns_)
    itemsets = patterns.fpgrowth(table, min_support=0.005, use_colnames=True)
    rules = patterns.association_rules(itemsets, len(baskets), metric="leverage", min_threshold=0)
    total = rules.leverage.nlargest(TOP).sum()
    return time.perf_counter() - start, f"{total:.8g}"


def main() -> None:
    gc.disable()  # it would only slow the peers, which make millions of tuples
    job, *arguments = sys.argv[1:]
    jobs: dict[str, Callable[..., tuple[float, str]]] = {
        "top": top, "all": every, "text": from_text, "orders": orders}
    print(*jobs[job](*arguments))


if __name__ == "__main__":
    main()
