"""long FILE BASKET ITEM, or list FILE SEPARATOR: polars makes a set of items for each basket.

Prints the median of its seconds, and the number of items in all of the sets.
"""
import importlib
import statistics
import sys
import time
from typing import Any

polars = importlib.import_module("polars")


def from_long_table(path: str, basket: str, item: str) -> Any:
    lines = polars.scan_csv(path, infer_schema=False)
    return lines.group_by(basket).agg(items=polars.col(item).unique()).collect()


def from_list(path: str, separator: str) -> Any:
    lines = polars.scan_csv(path, has_header=False, separator="\x01", quote_char=None,
                            infer_schema=False)
    items = polars.first().str.strip_chars().str.split(separator).list.unique()
    return lines.select(items=items).collect()


def main() -> None:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        if sys.argv[1] == "long":
            baskets = from_long_table(*sys.argv[2:])
        else:
            baskets = from_list(*sys.argv[2:])
        times.append(time.perf_counter() - start)
    print(statistics.median(times), baskets["items"].list.len().sum())


if __name__ == "__main__":
    main()
