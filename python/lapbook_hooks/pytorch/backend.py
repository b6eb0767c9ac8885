"""PyTorch's clock, ranks and profiler, as a plan needs them."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable
from time import perf_counter
from typing import Any

import torch

from .. import session, source
from ..loop import Loop
from .facts import Facts
from .loaders import Loaders
from .survey import Survey

#: A range for a microsecond, where `record_function` takes ten.
_Range = torch._C._profiler._RecordFunctionFast
_PROBE_CALLS, _PROBE_REPEATS = 100, 5


def _operator_us(device: Any) -> float:
    """The host's time for the smallest of operators."""
    tensor, best = torch.zeros(1, device=device), float("inf")
    for _ in range(_PROBE_REPEATS):
        start = perf_counter()
        for _ in range(_PROBE_CALLS):
            tensor.add_(tensor)
        best = min(best, perf_counter() - start)
    return best * 1e6 / _PROBE_CALLS


class TorchBackend:
    def __init__(self, loop: Loop) -> None:
        self.facts_seen = Facts()
        self.loaders = Loaders(loop)
        #: While set, hears of every module's call, and gives what to call at its end.
        self.on_module: Callable[[Any], Callable[[Any], object] | None] | None = None
        self._loop = loop
        self._devices: list[int] = []
        self._profiler: Any = None
        self._is_profiling = False
        self._survey: Survey | None = None
        self._agreements = 0
        self._timed_from = 0
        self._measured: dict[str, Any] = {}
        self._plain_us: list[float] = []
        self._module_names: dict[int, str] = {}
        self._module_counts: Counter[str] = Counter()

    def drain(self) -> None:
        if not self._loop.is_settled or not self._devices:
            self._devices = self.facts_seen.devices()
        for device in self._devices:
            torch.cuda.synchronize(device)

    def is_capturing(self) -> bool:
        return bool(torch.cuda.is_initialized() and torch.cuda.is_current_stream_capturing())

    def ranks(self) -> tuple[int, int]:
        group = torch.distributed
        return (group.get_rank(), group.get_world_size()) if group.is_available() and group.is_initialized() else (0, 1)

    def agree(self, count: int) -> int:
        """Rank 0's count. It goes through the store, since a collective of ours would mix with the program's."""
        rank, ranks = self.ranks()
        if ranks == 1:
            return count
        self._agreements += 1
        store, key = torch.distributed.distributed_c10d._get_default_store(), f"lapbook/{self._agreements}"
        if rank == 0:
            store.set(key, str(int(count)))
        return int(store.get(key))

    def loader_cycle(self) -> tuple[int, int]:
        return self.loaders.cycle()

    def loader_pace_s(self) -> float:
        return self.loaders.pace_s()

    def added_start_s(self) -> float:
        return self.loaders.added_start_s()

    def note_pause(self, start: float, end: float) -> None:
        self.loaders.pauses.times.append((start, end))

    def peak_bytes(self) -> int | None:
        """What the allocator holds, since the memory of a CUDA graph counts as free between its replays."""
        return max(map(torch.cuda.max_memory_reserved, self._devices), default=None)

    def start_timing(self) -> None:
        self._refuse_other_profiler()
        self._timed_from = self._loop.rounds
        self.loaders.start_timing()

    def end_timing(self, rounds: int) -> None:
        self.loaders.end_timing(rounds)
        self._measured["peakMemoryBytes"] = max(map(torch.cuda.max_memory_allocated, self._devices), default=None)
        self._plain_us = self._probe()

    def prepare_profiler(self) -> None:
        self._refuse_other_profiler()
        profiler = torch.profiler
        # Tearing CUPTI down can hang or crash a program that replays CUDA graphs.
        os.environ.setdefault("TEARDOWN_CUPTI", "0")
        self._profiler = profiler.profile(
            activities=[profiler.ProfilerActivity.CPU, *([profiler.ProfilerActivity.CUDA] if self._devices else [])],
            record_shapes=True,
            experimental_config=torch._C._profiler._ExperimentalConfig(enable_cuda_sync_events=bool(self._devices)),
        )
        self._profiler.prepare_trace()

    def start_profiler(self) -> None:
        self._profiler.start_trace()
        self._is_profiling = True
        self.on_module = self._open_module

    def mark(self, label: str) -> None:
        with _Range(f"lapbook {label}"):
            pass

    def stop_profiler(self, path: str | None) -> None:
        self.on_module = None
        if path:
            costs = [max(0.0, profiled - plain) for profiled, plain in zip(self._probe(), self._plain_us)]
            self._measured["operatorCostUs"] = costs[0]
            self._measured["launchCostUs"] = max(0.0, costs[1] - costs[0]) if len(costs) > 1 else None
        if not self._is_profiling:
            self._profiler.start_trace()
        self._profiler.stop_trace()
        self._is_profiling = False
        if path:
            self._profiler.export_chrome_trace(path)

    def start_survey(self) -> None:
        self._survey = Survey(self._loop, bool(self._devices))
        self.on_module = lambda module: self.facts_seen.note_autocast()

    def facts(self, surveyed_rounds: int) -> dict[str, Any]:
        survey = self._survey
        return {
            "framework": "pytorch",
            **self._measured,
            **self.facts_seen.describe(self._timed_from),
            "loaders": self.loaders.timed,
            "uploads": survey.sites("upload", surveyed_rounds) if survey else [],
            "syncs": survey.sites("sync", surveyed_rounds) if survey else [],
        }

    def _probe(self) -> list[float]:
        costs = [_operator_us(device) for device in ["cpu", *(f"cuda:{index}" for index in self._devices[:1])]]
        self.drain()
        return costs

    def _refuse_other_profiler(self) -> None:
        if torch.autograd._profiler_enabled():
            session.fail("The program runs a profiler of its own. Turn that off, or import the trace that it writes.")

    def _open_module(self, module: Any) -> Callable[[Any], object]:
        """A range that names the module and the user's line, for a fraction of what `with_stack` costs."""
        name = self._module_names.get(id(module))
        if name is None:
            kind, line = getattr(module, "__name__", type(module).__name__), source.caller()[0]
            place = f"{source.shown(line[0])}({line[1]})" if line else ""
            name = self._module_names[id(module)] = f"lapbook-module:{kind}_{self._module_counts[kind]}:{place}"
            self._module_counts[kind] += 1
        opened = _Range(name)
        opened.__enter__()
        return lambda result: opened.__exit__(None, None, None)
