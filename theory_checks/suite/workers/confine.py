"""What a worker process does to itself before it takes any work."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from pathlib import Path

_RECURSION_LIMIT = 8000  # Walking the most deeply nested statement takes several calls a level.
_PR_SET_PDEATHSIG, _LARGE_BLOCK = 1, 1 << 23


def pin_threads() -> None:
    """Give BLAS one thread, so that sums are taken in one order and jobs do not fight for cores."""
    for library in ("OMP", "OPENBLAS", "MKL", "RAYON"):
        os.environ[f"{library}_NUM_THREADS"] = "1"


def confine(memory_megabytes: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    if sys.platform == "linux":  # Elsewhere a worker may need the signals of its parent's group in order to end.
        os.setpgid(0, 0)
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # Outside the terminal's group, printing could stop us.
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    _die_with_parent()
    bytes(_LARGE_BLOCK)  # Once it has freed such a block, glibc stops returning the pages of each array to the system.
    _cap_memory(memory_megabytes)
    if "numpy" in sys.modules and os.environ.get("OPENBLAS_NUM_THREADS") != "1":
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)
    pin_threads()
    os.dup2(2, 1)  # Standard output holds results only, whatever an author's code or FLINT prints.
    sys.stdout = sys.stderr
    gc.freeze()  # Collecting inherited objects would copy their pages.
    gc.set_threshold(500_000)  # A search keeps nearly all that it makes, so frequent collections free little.


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    if sys.platform == "linux":
        import ctypes

        # The kernel does it, so that it works in the middle of a FLINT call too.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent.pid:
            os._exit(1)
    else:

        def watch() -> None:
            parent.join()
            os._exit(1)

        threading.Thread(target=watch, daemon=True).start()


def _cap_memory(megabytes: int) -> None:
    """Allow this much beyond what was inherited. Only Linux enforces such a limit."""
    if sys.platform == "linux":
        import resource

        inherited = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        cap = inherited + megabytes * 2**20
        resource.setrlimit(resource.RLIMIT_DATA, (cap if soft == resource.RLIM_INFINITY else min(cap, soft), hard))
