"""records_peer.py JOB FILE: polars on a table. Prints a job's median seconds.

records_peer.py JOB FILE COLUMN prints instead the sum of each result times its place.
records_peer.py make FILE.csv writes FILE.parquet.
"""
import importlib
import os
import statistics
import sys
import time
from typing import Any, Callable

pl = importlib.import_module("polars")

PRICE = pl.col("UnitPrice")
PLACE = PRICE.rank("ordinal", descending=True).over("StockCode")
MANY = pl.col("Quantity") > 100

# Each job has a query and the format of its output.
JOBS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "csv": (lambda table: table, "csv"),
    "jsonl": (lambda table: table, "ndjson"),
    "column": (lambda table: table.filter(MANY).select("Quantity"), "parquet"),
    "rows": (lambda table: table.filter(MANY), "csv"),
    "text": (lambda table: table.filter(pl.col("Description").str.contains("HEART", literal=True)),
             "parquet"),
    "sort": (lambda table: table.sort(PRICE, descending=True, maintain_order=True), "parquet"),
    "top": (lambda table: table.sort(PRICE, descending=True).head(10), "parquet"),
    "groups": (lambda table: table.filter(PLACE <= 3).sort(PRICE, descending=True), "parquet"),
}


def scan(path: str) -> Any:
    if path.endswith(".parquet"):
        return pl.scan_parquet(path)
    return pl.scan_csv(path, schema_overrides={"InvoiceNo": pl.String})


def seconds(job: str, path: str) -> float:
    query, output = JOBS[job]
    options = {"datetime_format": "%Y-%m-%dT%H:%M:%S"} if output == "csv" else {}
    start = time.perf_counter()
    with open(os.devnull, "wb") as sink:
        getattr(query(scan(path)), f"sink_{output}")(sink, **options)
    return time.perf_counter() - start


def main() -> None:
    job, path, *column = sys.argv[1:]
    if job == "make":
        table = pl.read_csv(path, try_parse_dates=True, infer_schema_length=1000)
        table.write_parquet(path.removesuffix(".csv") + ".parquet")
    elif column:
        values = JOBS[job][0](scan(path)).collect()[column[0]]
        print(f"{sum(place * value for place, value in enumerate(values, 1)):.8g}")
    else:
        print(statistics.median(seconds(job, path) for _ in range(3)))


if __name__ == "__main__":
    main()
