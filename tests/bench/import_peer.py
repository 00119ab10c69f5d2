"""Reads a CSV with pandas. Prints the call's seconds, and the sum of the last column."""
import importlib
import sys
import time


def main() -> None:
    pandas = importlib.import_module("pandas")
    start = time.perf_counter()
    table = pandas.read_csv(sys.argv[1])
    print(time.perf_counter() - start, f"{table.iloc[:, -1].sum():.8g}")


if __name__ == "__main__":
    main()
