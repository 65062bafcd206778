"""What a call from Python costs: against the command line on large matrices, and scikit-learn on tiny ones.

Also what a PCA costs beside a plain SVD. Its memory is read from Linux's /proc.

Usage: from_python.py [MATRIX.npz:RANK]...
"""

import json
import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import crosslsa
import numpy as np
import scipy.sparse as sp
from sklearn import decomposition
from sklearn.utils.extmath import randomized_svd

BINARY = os.environ.get("CROSSLSA_BIN", "target/release/crosslsa")
ROUNDS = 9


def rust_seconds(path: str, rank: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [BINARY, "svd", path, "--rank", str(rank), "-o", folder, "--format", "json"]
        return float(json.loads(subprocess.check_output(command))[0]["seconds"])


def python_seconds(matrix: sp.csr_matrix, rank: int) -> float:
    start = time.perf_counter()
    # As on the command line, the clock stops while the factors are still in memory.
    factors = crosslsa.svds(matrix, rank)
    seconds = time.perf_counter() - start
    del factors
    return seconds


def large(path: str, rank: int) -> None:
    double = sp.load_npz(path).tocsr().astype(np.float64).sorted_indices()
    calls = [partial(rust_seconds, path, rank)]
    calls += [partial(python_seconds, matrix, rank) for matrix in (double, double.astype(np.float32))]
    # The calls take turns, so that a change of load meets all alike.
    rust, *ours = np.min([[call() for call in calls] for _ in range(ROUNDS)], axis=0)
    times = " | ".join(f"{seconds:.3f} s ({seconds / rust:.2f})" for seconds in ours)
    print(f"| {Path(path).stem} | {double.nnz:,} | {rank} | {rust:.3f} s | {times} |", flush=True)


CENTRED: dict[str, Callable[[sp.csr_matrix, int], object]] = {
    "`svds`": lambda matrix, rank: crosslsa.svds(matrix, rank),
    "`svds`, `center=True`": lambda matrix, rank: crosslsa.svds(matrix, rank, center=True),
    "`TruncatedSVD`": lambda matrix, rank: crosslsa.TruncatedSVD(rank, random_state=0).fit_transform(matrix),
    "`PCA`": lambda matrix, rank: crosslsa.PCA(rank, random_state=0).fit_transform(matrix),
}


def added_mebibytes(name: str, matrix: sp.csr_matrix, rank: int) -> float:
    def read(field: str) -> float:
        return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024

    CENTRED[name](matrix[:99, :99] + sp.eye(99), 2)
    Path("/proc/self/clear_refs").write_text("5")  # It resets the peak.
    before = read("VmRSS")
    CENTRED[name](matrix, rank)
    return read("VmHWM") - before


def centred(path: str, rank: int) -> None:
    matrix = sp.load_npz(path).tocsr().astype(np.float64).sorted_indices()
    calls = [partial(call, matrix, rank) for call in CENTRED.values()]
    timers = [timeit.Timer(call, timer=time.process_time) for call in calls]
    times = np.min([[timer.timeit(1) for timer in timers] for _ in range(ROUNDS)], axis=0)
    # Each in a new process, which has no freed memory to use again.
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        peaks = [pool.apply(added_mebibytes, (name, matrix, rank)) for name in CENTRED]
    print(f"\n| {Path(path).stem}, k = {rank} | Processor time | Added peak memory |\n{'|---' * 3}|")
    for name, seconds, peak in zip(CENTRED, times, peaks, strict=True):
        memory = f"{peak:.0f} MiB ({peak / peaks[0]:.2f})"
        print(f"| {name} | {seconds:.3f} s ({seconds / times[0]:.2f}) | {memory} |")


def tiny(rows: int, columns: int, rank: int, density: float) -> None:
    matrix = sp.random(rows, columns, density, format="csr", random_state=0)
    matrix = matrix.toarray() if density == 1 else matrix
    calls = [
        partial(crosslsa.TruncatedSVD(rank).fit_transform, matrix),
        partial(decomposition.TruncatedSVD(rank).fit_transform, matrix),
        partial(crosslsa.svds, matrix, rank),
        partial(randomized_svd, matrix, rank),
    ]
    times = " | ".join(f"{min(timeit.repeat(call, number=10, repeat=ROUNDS)) * 100:.2f} ms" for call in calls)
    print(f"| {rows} x {columns}, {'dense' if density == 1 else f'{density:.0%} full'} | {rank} | {times} |")


def main() -> None:
    print(f"| Matrix | Entries | k | `crosslsa svd` | `svds`, float64 | `svds`, float32 |\n{'|---' * 6}|")
    cases = [argument.rsplit(":", 1) for argument in sys.argv[1:]]
    for measure in large, centred:
        for path, rank in cases:
            measure(path, int(rank))
    print(f"\n| Matrix | k | `TruncatedSVD` | scikit-learn's | `svds` | `randomized_svd` |\n{'|---' * 6}|")
    for case in [
        (10, 8, 2, 1),
        (30, 20, 5, 0.2),
        (150, 4, 2, 1),
        (100, 50, 5, 1),
        (100, 100, 10, 1),
        (200, 100, 2, 1),
        (200, 100, 2, 0.05),
        (1000, 500, 20, 0.01),
    ]:
        tiny(*case)


if __name__ == "__main__":
    main()
