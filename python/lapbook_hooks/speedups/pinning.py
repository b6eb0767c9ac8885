"""Pins a loader's batches in several threads. PyTorch has one, which many workers with large batches outrun."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import mmap
import os
import queue
import threading
from typing import Any

import torch
from torch.utils._pytree import tree_leaves

from ..patching import Function, replace

_CORES_A_THREAD, _MOST_THREADS = 4, 4
_LARGE_BYTES = 1 << 20
_libc = ctypes.CDLL(None)


def _large_shared(batch: Any) -> list[Any]:
    tensors = [one for one in tree_leaves(batch) if type(one) is torch.Tensor and one.layout == torch.strided]
    return [one.untyped_storage() for one in tensors if one.is_cpu and one.is_shared() and one.nbytes >= _LARGE_BYTES]


def _free(storages: list[Any]) -> None:
    """PyTorch frees shared memory with the GIL held, which stops the loop for 10 ms a batch of ImageNet."""
    while storages:
        storage = storages.pop()
        # Only memory that is shared by file descriptor has one.
        with contextlib.suppress(RuntimeError, OSError):
            file = os.dup(storage._get_shared_fd())
            # The file keeps the data, should anything still read it.
            _libc.madvise(ctypes.c_void_p(storage.data_ptr()), ctypes.c_size_t(storage.nbytes()), mmap.MADV_DONTNEED)
            del storage
            os.close(file)


class _Belt:
    """Batches leave in the order in which they came: persistent workers mark the end of an epoch among them."""

    def __init__(self, made: Any, pinned: Any, is_done: threading.Event) -> None:
        self.made, self.pinned, self.is_done = made, pinned, is_done
        self.taking = threading.Lock()
        self.last_left = threading.Event()
        self.last_left.set()


class _Lane:
    """Stands for both queues in one thread of PyTorch's own loop."""

    def __init__(self, belt: _Belt) -> None:
        self._belt = belt
        self._earlier_left = self.left = belt.last_left
        self._storages: list[Any] = []

    def empty(self) -> bool:
        return bool(self._belt.made.empty())

    def get(self, timeout: float) -> Any:
        belt = self._belt
        _free(self._storages)
        with belt.taking:
            if belt.is_done.is_set():
                raise queue.Empty
            batch = belt.made.get(timeout=timeout)
            self._earlier_left, self.left = belt.last_left, threading.Event()
            belt.last_left = self.left
        self._storages = _large_shared(batch)
        return batch

    def put(self, batch: Any, timeout: float) -> None:
        if not self._earlier_left.wait(timeout):
            raise queue.Full
        self._belt.pinned.put(batch, timeout=timeout)
        self.left.set()


def _in_threads(count: int, original: Function) -> Function:
    def pin_all(made: Any, pinned: Any, device_id: int, is_done: threading.Event, *rest: Any) -> None:
        belt, has_ended = _Belt(made, pinned, is_done), threading.Event()

        def pin(lane: _Lane) -> None:
            try:
                original(lane, lane, device_id, is_done, *rest)
            finally:
                lane.left.set()
                has_ended.set()

        threads = [threading.Thread(target=pin, args=(_Lane(belt),), daemon=True) for _ in range(count)]
        for thread in threads:
            thread.start()
        has_ended.wait()
        # Else one has failed, which the loader sees by this thread's end.
        if is_done.is_set():
            for thread in threads:
                thread.join()

    return pin_all


@functools.cache
def spread() -> None:
    count = min(_MOST_THREADS, max(2, len(os.sched_getaffinity(0)) // _CORES_A_THREAD))
    replace(torch.utils.data._utils.pin_memory, "_pin_memory_loop", functools.partial(_in_threads, count))
