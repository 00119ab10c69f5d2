"""parquet_peer.py make|read|write FILE: polars on a Parquet file. Prints the call's seconds."""
import importlib
import sys
import time

polars = importlib.import_module("polars")


def main() -> None:
    job, path = sys.argv[1:]
    if job == "make":
        polars.read_csv(sys.stdin.buffer, try_parse_dates=True).write_parquet(path)
        return
    start = time.perf_counter()
    table = polars.read_parquet(path)
    if job == "write":
        start = time.perf_counter()
        table.write_parquet("theirs.parquet", compression="snappy")
    print(time.perf_counter() - start, f"{table['y'].sum():.8g}")


if __name__ == "__main__":
    main()
