"""The host's clock."""

import statistics
import time
from collections.abc import Callable


def median_us(
    work: Callable[[], object], rounds: int, calls: int = 1, after: Callable[[], None] | None = None
) -> float:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        for _ in range(calls):
            work()
        times.append(1e6 * (time.perf_counter() - start) / calls)
        if after:
            after()
    return statistics.median(times)
