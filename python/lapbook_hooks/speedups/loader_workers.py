"""Gives a DataLoader more workers. They are not made persistent: a data set may change between epochs."""

from __future__ import annotations

import os
from typing import Any

import torch

from ..patching import Function, replace
from . import Outcome, datasets, pinning

#: A worker must have this many batches an epoch to be worth starting.
_BATCHES_A_WORKER = 4


def install(outcome: Outcome, workers: int) -> None:
    def widen(loader: Any) -> None:
        if not datasets.is_indexed(loader):
            return outcome.stand_back("Each worker of an iterable data set could repeat all of it.")
        cores = len(os.sched_getaffinity(0)) // int(os.environ.get("LOCAL_WORLD_SIZE", "1"))
        wanted = min(workers, cores, len(loader) // _BATCHES_A_WORKER)
        if wanted > loader.num_workers:
            outcome.has_acted = True
            outcome.changes_random_stream |= datasets.is_random(loader.dataset)
            loader.num_workers, loader.prefetch_factor = wanted, loader.prefetch_factor or 2

    def wrap(original: Function) -> Function:
        def get_iterator(self: Any) -> Any:
            if torch.utils.data.get_worker_info() is None and hasattr(self._index_sampler, "__len__"):
                widen(self)
            return original(self)

        return get_iterator

    replace(torch.utils.data.DataLoader, "_get_iterator", wrap)
    pinning.spread()
