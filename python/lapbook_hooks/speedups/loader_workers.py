"""Gives a DataLoader more workers. They are not made persistent: a data set may change between epochs."""

from __future__ import annotations

import math
import os
import weakref
from time import monotonic
from typing import Any

import torch

from ..patching import Function, replace
from ..pytorch.supply import added_starts_s
from . import Outcome, datasets, pinning

#: A worker must have this many batches an epoch to be worth starting.
_BATCHES_A_WORKER = 4


def install(outcome: Outcome, workers: int) -> None:
    own_workers: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()

    def widen(loader: Any) -> None:
        if not datasets.is_indexed(loader):
            return outcome.stand_back("Each worker of an iterable data set could repeat all of it.")
        cores = len(os.sched_getaffinity(0)) // int(os.environ.get("LOCAL_WORLD_SIZE", "1"))
        wanted = min(workers, cores, len(loader) // _BATCHES_A_WORKER)
        if wanted > loader.num_workers:
            outcome.has_acted = True
            outcome.changes_random_stream |= datasets.is_random(loader.dataset)
            own_workers.setdefault(loader, loader.num_workers)
            loader.num_workers, loader.prefetch_factor = wanted, loader.prefetch_factor or 2

    def wrap(original: Function) -> Function:
        def get_iterator(self: Any) -> Any:
            if torch.utils.data.get_worker_info() is None and hasattr(self._index_sampler, "__len__"):
                widen(self)
            start = monotonic()
            iterator = original(self)
            if self in own_workers and not self.persistent_workers:
                added_s = (monotonic() - start) * (1 - own_workers[self] / self.num_workers)
                # The first start shares the machine with those of other trials.
                added_starts_s[self] = min(added_s, added_starts_s.get(self, math.inf))
            return iterator

        return get_iterator

    replace(torch.utils.data.DataLoader, "_get_iterator", wrap)
    pinning.spread()
