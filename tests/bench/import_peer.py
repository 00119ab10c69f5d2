"""import_peer.py JOB FILE: polars reads a CSV file, and for the job `parquet` stores it too.

It prints the median seconds, and the sum of the last column that holds numbers.
"""
import importlib
import io
import statistics
import sys
import time
from typing import Any

pl = importlib.import_module("polars")


def run(job: str, path: str) -> tuple[float, Any]:
    start = time.perf_counter()
    table = pl.read_csv(path, infer_schema_length=1000)
    if job == "parquet":
        table.write_parquet(io.BytesIO(), compression_level=1)
    return time.perf_counter() - start, table


def main() -> None:
    job, path = sys.argv[1:]
    seconds = statistics.median(run(job, path)[0] for _ in range(3))
    numbers = [column for column in run("read", path)[1] if column.dtype.is_numeric()]
    print(seconds, f"{numbers[-1].sum():.8g}")


if __name__ == "__main__":
    main()
