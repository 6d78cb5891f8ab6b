"""Times calls against each other in one process."""

import ctypes
import os
import time
from collections.abc import Callable, Mapping
from typing import Any

Call = Callable[[], Any]
OURS = ("memcpy", "weft", "without")  # the other calls are peers', and are dropped once they are far behind


def prepare_for_peers() -> None:
    """One core, and freed memory kept, so that a peer that allocates pays no page faults."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    os.environ.update(OMP_NUM_THREADS="1", JAX_ENABLE_X64="1", JAX_CPU_ENABLE_ASYNC_DISPATCH="0")
    trim_threshold, mmap_max, arena_max = -1, -4, -8
    for option, value in ((trim_threshold, 2**31 - 1), (mmap_max, 0), (arena_max, 1)):
        ctypes.CDLL(None).mallopt(option, value)


def fastest(calls: Mapping[str, Call], seconds: float) -> dict[str, float]:
    """Each call's best time over short alternating bursts, so a busy spell on the machine hits all alike."""
    best = dict.fromkeys(calls, float("inf"))
    deadline, rounds = time.perf_counter() + seconds, 0
    while rounds == 0 or time.perf_counter() < deadline:
        leader = min((t for name, t in best.items() if name not in OURS), default=0)
        for name, call in calls.items():
            if rounds >= 2 and best[name] > 8 * leader and name not in OURS:
                continue
            burst_end = time.perf_counter() + 0.01
            while (start := time.perf_counter()) < burst_end:
                call()
                best[name] = min(best[name], time.perf_counter() - start)
        rounds += 1
    return best
