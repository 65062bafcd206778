"""Living in a Python process: signals, threads, forks and imports."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import crosslsa
import numpy as np
import pytest
import scipy.sparse as sp


def values(scale):
    return crosslsa.svds(scale * sp.diags(np.arange(500.0) ** 4), 1, svd="lanczos")[1][0] / 499**4


def test_another_thread_runs_and_its_ctrl_c_interrupts():
    # The leading values of a long path are so close that power iteration would need hours.
    path = sp.diags([1.0, 1.0], [0, 1], shape=(20_000, 20_000), format="csr")
    # A shell starts its background jobs with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        crosslsa.svds(path, 5, tol=0, svd="randomized:iterations=1000000")
    assert values(1) == pytest.approx(1, rel=1e-4)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it needs a named pipe")
@pytest.mark.parametrize("task", [crosslsa.words, crosslsa.train])
def test_ctrl_c_does_not_wait_for_the_end_of_a_step(task, tmp_path):
    # To read this pipe is a step that lasts until the test lets it end.
    os.mkfifo(tmp_path / "pipe")
    returned, outcome = threading.Event(), []

    def interrupt():
        with open(tmp_path / "pipe", "w"):
            signal.raise_signal(signal.SIGINT)
            outcome.append(returned.wait(60))

    signal.signal(signal.SIGINT, signal.default_int_handler)
    writer = threading.Thread(target=interrupt)
    writer.start()
    with pytest.raises(KeyboardInterrupt):
        task(tmp_path / "pipe")
    returned.set()
    writer.join()
    assert outcome == [True]
    assert values(1) == pytest.approx(1, rel=1e-4)


def test_threads_may_call_at_once():
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(values, [1, 2, 3])) == pytest.approx([1, 2, 3], rel=1e-4)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_gets_workers_of_its_own():
    values(1)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(values, [2]).get(timeout=120) == pytest.approx(2, rel=1e-4)


def test_scipy_and_scikit_learn_are_imported_only_when_needed():
    script = "import sys, crosslsa; print('scipy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
    script = "import sys; from crosslsa import *; print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
