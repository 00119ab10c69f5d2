"""Arguments: SETS PROBES BICLUSTERS. Prints SciPy's seconds, and the sum of the best q-values."""
import importlib
import sys
import time
from typing import Any


def lines_of(path: str) -> list[list[str]]:
    with open(path, encoding="utf-8") as file:
        return [line.rstrip("\n").split("\t") for line in file]


def main() -> None:
    np = importlib.import_module("numpy")
    sparse = importlib.import_module("scipy.sparse")
    stats = importlib.import_module("scipy.stats")
    gene_of = {line[0]: line[1] for line in lines_of(sys.argv[2])}
    measured = set(gene_of.values())
    sets = [measured.intersection(line[2:]) for line in lines_of(sys.argv[1])]
    index = {gene: i for i, gene in enumerate(sorted({gene for genes in sets for gene in genes}))}

    def incidence(groups: list[set[str]]) -> Any:
        pairs = np.array([(i, index[gene]) for i, genes in enumerate(groups)
                          for gene in genes if gene in index])
        ones = np.ones(len(pairs), dtype=np.int32)
        return sparse.csr_array((ones, tuple(pairs.T)), shape=(len(groups), len(index)))

    terms = incidence([genes for genes in sets if 5 <= len(genes) <= 500])
    found = incidence([{gene_of[probe] for probe in line[2:]} for line in lines_of(sys.argv[3])])
    sizes = terms.sum(axis=1)
    start = time.perf_counter()
    total = 0.0
    for overlaps, drawn in zip((found @ terms.T).toarray(), found.sum(axis=1)):
        if overlaps.any():
            # Terms of one size and overlap share their tail.
            keys, places = np.unique(sizes * 1000 + overlaps, return_inverse=True)
            tails = stats.hypergeom.sf(keys % 1000 - 1, len(index), keys // 1000, drawn)
            total += stats.false_discovery_control(tails.clip(0, 1)[places]).min()
    print(f"{time.perf_counter() - start:.4f} {total:.8g}")


main()
