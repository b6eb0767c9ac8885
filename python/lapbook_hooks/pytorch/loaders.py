"""Watches DataLoaders: the loop's wait for each batch, and the time that workers take to make one."""

from __future__ import annotations

import os
import statistics
import weakref
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from torch.utils import data

from .. import session, source
from ..loop import Loop
from ..patching import replace
from .supply import Pauses, Pinning, added_starts_s
from .transforms import random_transforms
from .wrapping import observed

_LATEST_TAKEN, _LATEST_WORKERS = 1000, 256


@dataclass
class _Use:
    loader: Any
    #: Each worker names its file of times by its process id. Its seed may be that of another loader's too.
    worker_pids: deque[int] = field(default_factory=lambda: deque(maxlen=_LATEST_WORKERS))
    waits_s: list[float] = field(default_factory=list)
    last_round: int = -1
    rounds: int = 0
    #: The round of each of its latest batches.
    taken_in: deque[int] = field(default_factory=lambda: deque(maxlen=_LATEST_TAKEN))

    @property
    def batches_a_round(self) -> float:
        """Also over the rounds that take none."""
        first, last = self.taken_in[0], self.taken_in[-1]
        return sum(first < one < last for one in self.taken_in) / (last - first - 1) if last - first > 1 else 0.0


def _times_path(pid: int) -> str:
    return session.path(f"batches-{pid}")


class Loaders:
    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._uses: dict[int, _Use] = {}
        self._iterators: weakref.WeakKeyDictionary[Any, _Use] = weakref.WeakKeyDictionary()
        self._made_at: dict[int, tuple[str, int] | None] = {}
        self._timed_from = 0.0
        self._times_file: int | None = None
        self._pinning = Pinning()
        self.pauses = Pauses()
        self.timed: list[dict[str, Any]] = []

    def watch(self) -> None:
        replace(data.DataLoader, "__init__", observed(self._on_made))
        replace(data.DataLoader, "__iter__", observed(self._on_epoch))
        replace(data.dataloader._BaseDataLoaderIter, "__next__", observed(self._on_next))
        replace(data._utils.fetch._MapDatasetFetcher, "fetch", observed(self._on_fetch))
        replace(data._utils.fetch._IterableDatasetFetcher, "fetch", observed(self._on_fetch))
        replace(data._utils.pin_memory, "_pin_memory_loop", self._pinning.timed)

    def cycle(self) -> tuple[int, int]:
        """After how many batches the workers' turns repeat, and how many batches they may be ahead."""
        busy = [use.loader for use in self._busy()]
        workers = max((loader.num_workers for loader in busy), default=0)
        ahead = max((loader.num_workers * (loader.prefetch_factor or 0) for loader in busy), default=0)
        return max(1, workers), ahead

    def pace_s(self) -> float:
        """The shortest round that the workers and the pinning could keep up with, by their latest batches."""
        paces = [0.0]
        for use in self._busy():
            workers = use.loader.num_workers
            times = self._worker_times(use)[workers:][-4 * workers :] if workers and use.rounds else []
            if times:
                iterators = [one for one, its in self._iterators.items() if its is use]
                pinning_s = [self._pinning.interval_s(one, self.pauses) for one in iterators]
                making_s = statistics.median(seconds - self.pauses.within(start, seconds) for start, seconds in times)
                paces.append(max([making_s / workers, *pinning_s]) * use.batches_a_round)
        return max(paces)

    def added_start_s(self) -> float:
        """A round's share of starting the workers that a fix has added, which happens between the timed rounds."""
        uses = [use for use in self._busy() if use.taken_in and use.loader in added_starts_s]
        return sum(added_starts_s[use.loader] / len(use.loader) * use.batches_a_round for use in uses)

    def start_timing(self) -> None:
        self._timed_from = monotonic()
        for use in self._uses.values():
            use.waits_s, use.rounds = [], 0

    def end_timing(self, rounds: int) -> None:
        self.timed = [self._describe(use) for use in self._uses.values() if use.rounds > rounds / 3]

    def _busy(self) -> list[_Use]:
        return [use for use in self._uses.values() if use.last_round >= self._loop.rounds - 1]

    def _on_made(self, loader: Any, /, *args: Any, **options: Any) -> None:
        line, library = source.caller()
        # A trainer may make the user's loader again, around the same data set.
        first = self._made_at.setdefault(id(args[0] if args else options.get("dataset")), line)
        self._made_at[id(loader)] = first if library else line

    def _on_epoch(self, loader: Any) -> Callable[[Any], None]:
        self._loop.interrupt(after_round=True)
        use = self._uses.setdefault(id(loader), _Use(loader))

        def note(iterator: Any) -> None:
            if isinstance(iterator, data.dataloader._BaseDataLoaderIter):
                self._iterators[iterator] = use
                pids = [worker.pid for worker in getattr(iterator, "_workers", [])]
                use.worker_pids += [pid for pid in pids if pid not in use.worker_pids]

        return note

    def _on_fetch(self, *args: Any) -> Callable[[Any], None] | None:
        if data.get_worker_info() is None:
            return None
        if self._times_file is None:
            self._times_file = os.open(_times_path(os.getpid()), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
            # The modules that a worker calls are transforms.
            self._loop.phase = "data"
        file, start = self._times_file, monotonic()

        def note(batch: Any) -> None:
            if batch is not None:
                os.write(file, f"{start} {monotonic() - start}\n".encode())

        return note

    def _on_next(self, iterator: Any) -> Callable[[Any], None] | None:
        loop = self._loop
        if not loop.enter("data", may_start_round=True):
            return None
        use, start = self._iterators.get(iterator), monotonic()

        def after(batch: Any) -> None:
            loop.leave()
            if batch is None:
                loop.interrupt()
            elif use and not loop.is_broken:
                # The loop counts anew when it finds a better kind of round.
                if loop.rounds < use.last_round:
                    use.taken_in.clear()
                use.taken_in.append(loop.rounds)
                use.waits_s.append(monotonic() - start)
                use.rounds += use.last_round != loop.rounds
            if use:
                use.last_round = loop.rounds

        return after

    def _worker_times(self, use: _Use) -> list[list[float]]:
        """When each batch was begun, and how long it took."""
        made: list[list[float]] = []
        for path in filter(os.path.exists, map(_times_path, use.worker_pids)):
            with open(path, encoding="ascii") as file:
                made += [[float(word) for word in line.split()] for line in file if line.endswith("\n")]
        return sorted(made)

    def _batch_s(self, use: _Use) -> float | None:
        if use.loader.num_workers == 0:
            return statistics.fmean(use.waits_s)
        made = self._worker_times(use)
        times = [seconds for start, seconds in made if start >= self._timed_from] or [seconds for _, seconds in made]
        return statistics.fmean(times) if times else None

    def _describe(self, use: _Use) -> dict[str, Any]:
        loader, batch_s = use.loader, self._batch_s(use)
        try:
            length = len(loader)
        except (TypeError, NotImplementedError):
            length = None
        return {
            "workers": loader.num_workers,
            "prefetch": loader.prefetch_factor,
            "batchSize": loader.batch_size or getattr(loader.batch_sampler, "batch_size", None),
            "pinMemory": bool(loader.pin_memory),
            "persistent": bool(loader.persistent_workers),
            "batchMs": batch_s and batch_s * 1e3,
            "waitMs": sum(use.waits_s) * 1e3 / use.rounds,
            "batchesPerRound": len(use.waits_s) / use.rounds,
            "batchesPerEpoch": length,
            "dataset": type(loader.dataset).__name__,
            "randomTransforms": random_transforms(loader.dataset),
            "where": source.describe(self._made_at.get(id(loader))),
        }
