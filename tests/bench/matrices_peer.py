"""`make CELLS` writes counts of 30,000 genes in each format. `read FILE` times the peer on one,
and prints the call's seconds and the sum of the matrix."""
import importlib
import os
import sys
import time
from typing import Any

GENES = 30_000
GENES_IN_A_CELL = 2_000

numpy = importlib.import_module("numpy")
anndata = importlib.import_module("anndata")
market = importlib.import_module("scipy.io")
sparse = importlib.import_module("scipy.sparse")


def counts(cells: int) -> Any:
    """A row for each cell. As in real data, a few genes are in most cells, and counts are low."""
    random = numpy.random.default_rng(1)
    share = random.lognormal(0, 1.5, GENES)
    share = numpy.minimum(share * 1.2 * GENES_IN_A_CELL / share.sum(), 1).astype("float32")
    present = sparse.vstack([sparse.csr_matrix(random.random((100, GENES), "float32") < share)
                             for _ in range(cells // 100)])
    values = random.geometric(0.6, present.nnz).astype("int32")
    return sparse.csr_matrix((values, present.indices, present.indptr), present.shape)


def make(cells: int) -> None:
    matrix = counts(cells)
    market.mmwrite("counts.mtx", matrix.T)
    reals = matrix[:cells // 2].T.astype("float64")
    reals.data *= numpy.random.default_rng(2).random(reals.nnz)
    market.mmwrite("reals.mtx", reals)
    data = anndata.AnnData(matrix.astype("float32"))
    data.write_h5ad("plain.h5ad")
    data.write_h5ad("gzip.h5ad", compression="gzip")


def read(file: str) -> None:
    importlib.import_module("scipy.io._fast_matrix_market").__dict__["PARALLELISM"] = int(
        os.environ["OMP_NUM_THREADS"])
    start = time.perf_counter()
    matrix = anndata.read_h5ad(file).X if file.endswith(".h5ad") else market.mmread(
        file, spmatrix=False)
    print(time.perf_counter() - start, f"{matrix.data.sum(dtype='float64'):.8g}")


if __name__ == "__main__":
    if sys.argv[1] == "make":
        make(int(sys.argv[2]))
    else:
        read(sys.argv[2])
