"""How long a loader's helpers take for a batch: its workers, and the threads that pin what they make."""

from __future__ import annotations

import statistics
import threading
import weakref
from collections import deque
from time import monotonic
from typing import Any

from ..patching import Function

_LATEST_PINNED = 40

#: For each loader that a fix gave more workers, what starting those adds to an epoch.
added_starts_s: weakref.WeakKeyDictionary[Any, float] = weakref.WeakKeyDictionary()


class Pauses:
    """When a tune had the workers stopped."""

    def __init__(self) -> None:
        self.times: list[tuple[float, float]] = []

    def within(self, start: float, seconds: float) -> float:
        return sum(max(0.0, min(end, start + seconds) - max(begin, start)) for begin, end in self.times)


class _TimedQueue:
    """A thread is at work from getting a batch, or from asking for one that is there, until it asks for the next."""

    def __init__(self, queue: Any, batches: deque[tuple[float, float]]) -> None:
        self._queue, self._batches = queue, batches
        self._since: float | None = None

    def get(self, timeout: float) -> Any:
        asked, is_idle = monotonic(), self._queue.empty()
        if self._since is not None:
            self._batches.append((self._since, asked - self._since))
        self._since = None
        batch = self._queue.get(timeout=timeout)
        self._since = monotonic() if is_idle else asked
        return batch


class Pinning:
    def __init__(self) -> None:
        #: The latest batches of each thread, by the event that ends an iterator's threads.
        self._threads: weakref.WeakKeyDictionary[threading.Event, list[deque[tuple[float, float]]]]
        self._threads = weakref.WeakKeyDictionary()

    def timed(self, original: Function) -> Function:
        def pin_all(made: Any, pinned: Any, device_id: int, is_done: threading.Event, *rest: Any) -> None:
            batches: deque[tuple[float, float]] = deque(maxlen=_LATEST_PINNED)
            self._threads.setdefault(is_done, []).append(batches)
            original(_TimedQueue(made, batches), pinned, device_id, is_done, *rest)

        return pin_all

    def interval_s(self, iterator: Any, pauses: Pauses) -> float:
        """The least time from one pinned batch to the next."""
        is_done = getattr(iterator, "_pin_memory_thread_done_event", None)
        threads = self._threads.get(is_done, []) if is_done else []
        # A thread may or may not have had to wait for a stopped worker.
        times = [one[1] for latest in threads for one in latest.copy() if not pauses.within(*one)]
        return statistics.median(times) / len(threads) if times else 0.0
