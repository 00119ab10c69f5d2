"""packed_peer.py FILE RUNS: reads compressed orders with polars. Prints the median seconds, and
the sum of the quantities."""
import importlib
import statistics
import sys
import time
import zipfile


def unzip(file: str) -> bytes:
    with zipfile.ZipFile(file) as archive:
        return archive.read(archive.namelist()[0])


def main() -> None:
    polars = importlib.import_module("polars")
    file = sys.argv[1]
    times = []
    for _ in range(int(sys.argv[2])):
        start = time.perf_counter()
        table = polars.read_csv(unzip(file) if file.endswith(".zip") else file,
                                schema_overrides={"InvoiceNo": polars.String})
        times.append(time.perf_counter() - start)
    print(statistics.median(times), f"{table['Quantity'].sum():.8g}")


if __name__ == "__main__":
    main()
