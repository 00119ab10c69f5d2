"""`make` writes JSON Lines of three shapes. `read FILE COLUMN RUNS` reads one with polars, and
prints the call's median seconds and the sum of that column."""
import array
import importlib
import json
import random
import statistics
import sys
import time
from collections.abc import Callable

random.seed(1)
WORDS = ["".join(random.choices("etaoinshrdlucmfw" * 3 + "é’", k=random.randint(2, 9)))
         for _ in range(20_000)]


def nested() -> dict[str, object]:
    home = {"latitude": round(random.uniform(-90, 90), 4), "town": random.choice(WORDS[:500])}
    return {"user": {"name": random.choice(WORDS), "age": random.randint(18, 90), "home": home},
            "paid": random.random() < 0.5, "tags": random.sample(WORDS[:300], 3)}


def text() -> dict[str, object]:
    lines = (" ".join(random.choices(WORDS, k=40)) for _ in range(random.randint(3, 12)))
    return {"text": '"\n"'.join(lines)}


def embedding() -> dict[str, object]:
    return {"vector": array.array("f", (random.gauss(0, 0.05) for _ in range(384))).tolist()}


def write(file: str, records: int, make: Callable[[], dict[str, object]]) -> None:
    with open(file, "w", encoding="utf-8") as out:
        for _ in range(records):
            print(json.dumps({**make(), "count": random.randint(1, 9)}, ensure_ascii=False),
                  file=out)


def read(file: str, column: str, runs: int) -> None:
    polars = importlib.import_module("polars")
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        table = polars.read_ndjson(file)
        times.append(time.perf_counter() - start)
    print(statistics.median(times), f"{table[column].sum():.8g}")


if __name__ == "__main__":
    if sys.argv[1] == "make":
        write("nested.jsonl", 150_000, nested)
        write("texts.jsonl", 12_000, text)
        write("embeddings.jsonl", 3_000, embedding)
    else:
        read(sys.argv[2], sys.argv[3], int(sys.argv[4]))
