"""All that graphs ask of CUDA."""

from __future__ import annotations

import contextlib
import functools
import gc
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import torch

from . import Uncapturable

TYPE = "cuda"


@functools.cache
def _stream(device: int) -> Any:
    return torch.cuda.Stream(device)


@contextlib.contextmanager
def _on_sync(mode: str) -> Iterator[None]:
    before = torch.cuda.get_sync_debug_mode()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.cuda.set_sync_debug_mode(mode)
    try:
        yield
    finally:
        torch.cuda.set_sync_debug_mode(before)


@contextlib.contextmanager
def noting_waits(places: list[str]) -> Iterator[None]:
    with _on_sync("warn"), warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        yield
    places += [f"{one.filename}:{one.lineno}" for one in heard if "synchronizing" in str(one.message)]


@contextlib.contextmanager
def as_if_capturing() -> Iterator[None]:
    """Code that knows of graphs, as Transformers does, then takes the path that a capture would see."""
    real = torch.cuda.is_current_stream_capturing
    torch.cuda.is_current_stream_capturing = lambda: True
    try:
        yield
    finally:
        torch.cuda.is_current_stream_capturing = real


def is_capturing() -> bool:
    return bool(torch.cuda.is_current_stream_capturing())


def is_current(tensor: Any) -> bool:
    return bool(tensor.get_device() == torch.cuda.current_device())


def make_room() -> bool:
    """A graph keeps its own memory, and a call that stays eager will need as much again. False if both do not fit."""
    free, _ = torch.cuda.mem_get_info()
    unused = torch.cuda.memory_reserved() - torch.cuda.memory_allocated()
    torch.cuda.empty_cache()
    return bool(free > unused)


def random_offset() -> int:
    return int(torch.cuda.default_generators[torch.cuda.current_device()].get_offset())


@contextlib.contextmanager
def random_offset_at(offset: int) -> Iterator[None]:
    generator = torch.cuda.default_generators[torch.cuda.current_device()]
    now = generator.get_offset()
    generator.set_offset(offset)
    try:
        yield
    finally:
        generator.set_offset(now)


def _abandon(graph: Any, pool: Any) -> None:
    """After a call that CUDA refused, PyTorch leaves its allocator and its generator believing that they capture."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            graph.capture_end()
        except RuntimeError:
            with contextlib.suppress(RuntimeError):
                torch._C._cuda_endAllocateToPool(torch.cuda.current_device(), pool)
            _abandoned.append(graph)
            empty = torch.cuda.CUDAGraph()
            empty.capture_begin(capture_error_mode="thread_local")
            empty.capture_end()


#: A graph whose capture broke off cannot be destroyed safely.
_abandoned: list[Any] = []


def capture(work: Callable[[], Any]) -> tuple[Callable[[], object], Any]:
    """Gives what replays the work, and what it returned, whose tensors hold nothing until then."""
    graph, pool, was_collecting = torch.cuda.CUDAGraph(), torch.cuda.graph_pool_handle(), gc.isenabled()
    torch.cuda.synchronize()
    gc.disable()
    try:
        with torch.cuda.stream(_stream(torch.cuda.current_device())):
            # A loader's thread goes on pinning memory meanwhile.
            graph.capture_begin(pool=pool, capture_error_mode="thread_local")
            try:
                with _on_sync("error"):
                    result = work()
            except BaseException:
                _abandon(graph, pool)
                raise
            try:
                graph.capture_end()
            except RuntimeError:
                _abandon(graph, pool)
                raise
    except Uncapturable:
        raise
    except Exception as error:
        raise Uncapturable(f"capturing it gave “{str(error).strip().splitlines()[0][:200]}”") from error
    finally:
        if was_collecting:
            gc.enable()
    torch.cuda.synchronize()
    # Past the Python method, in which a recording would see the call of a model.
    return functools.partial(torch._C._CUDAGraph.replay, graph), result
