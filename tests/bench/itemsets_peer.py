"""FILE KIND MIN_COUNT: the seconds that pyfim's fpgrowth takes from text, and its number of sets.

pyfim only counts the sets, and so spends nothing on making Python's objects of them.
"""
import gc
import importlib
import sys
import time

# pyfim 6.30 refuses its own default for `eval`, so it gets a measure that every set passes.
NO_MEASURE = {"eval": "b", "thresh": float("-inf")}


def main() -> None:
    gc.disable()
    fim = importlib.import_module("fim")
    path, kind, min_count = sys.argv[1:]
    target = {"frequent": "s", "closed": "c", "maximal": "m"}[kind]
    start = time.perf_counter()
    with open(path, encoding="utf-8") as file:
        baskets = [line.split() for line in file]
    spectrum = fim.fpgrowth(baskets, target, -int(min_count), report="#", **NO_MEASURE)
    print(time.perf_counter() - start, round(sum(dict(spectrum).values())))


if __name__ == "__main__":
    main()
