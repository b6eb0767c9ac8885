"""Times rounds with no profiler. Every count of rounds is agreed between the ranks, so they stay in step."""

from __future__ import annotations

import math
import statistics
from collections.abc import Generator
from dataclasses import dataclass, field
from time import perf_counter

from .loop import Event, Loop

_WINDOW_S = 0.4
_STEADY_WITHIN = 0.05
_MOST_WARM_UP_S = 5.0
#: Logging every tenth step is common, so counts are multiples of ten where time allows.
_LOGGING_CYCLE = 10
#: A round that takes this much longer than the median, waits for data apart, held a checkpoint or a compilation.
_STALL_FACTOR, _STALL_S = 10, 0.25

Marks = list[tuple[str, float]]


@dataclass
class Timing:
    #: The marks of each ordinary round, from its start to its end.
    rounds: list[Marks] = field(default_factory=list)
    #: How far the device was behind the host whenever a stretch of them ended.
    drained_s: float = 0.0
    breaks: int = 0

    @property
    def samples_s(self) -> list[float]:
        return [marks[-1][1] - marks[0][1] for marks in self.rounds]

    @property
    def round_s(self) -> float:
        return (sum(self.samples_s) + self.drained_s) / len(self.rounds)

    @property
    def data_s(self) -> float:
        """How much of a round goes to getting batches."""
        return sum(ms for marks, ms in self.between_ms().items() if marks.startswith("+data ")) / 1e3

    def error_s(self) -> float | None:
        """From the means of five blocks, since neighbouring rounds are not independent."""
        samples, size = self.samples_s, len(self.rounds) // 5
        if size == 0:
            return None
        return statistics.stdev(statistics.fmean(samples[at * size : (at + 1) * size]) for at in range(5)) / 5**0.5

    def between_ms(self) -> dict[str, float]:
        """A round's host time between each two marks that follow one another, such as `-forward +backward`."""
        totals: dict[str, float] = {}
        for marks in self.rounds:
            for (first, start), (second, end) in zip(marks, marks[1:]):
                key = f"{first} {second}"
                totals[key] = totals.get(key, 0.0) + (end - start) * 1e3 / len(self.rounds)
        return totals

    def drop_stalls(self) -> None:
        own = [
            sum(end - start for (label, start), (_, end) in zip(marks, marks[1:]) if label != "+data")
            for marks in self.rounds
        ]
        if own:
            limit = max(_STALL_S, _STALL_FACTOR * max(statistics.median(own), self.drained_s / len(own)))
            stalls = sum(seconds > limit for seconds in own)
            # More than a few are the loop's own rhythm, such as a read that waits for many rounds' kernels.
            if stalls <= 2:
                self.rounds = [marks for marks, seconds in zip(self.rounds, own) if seconds <= limit]


def skip(count: int) -> Generator[None, Event, None]:
    while count > 0:
        if (yield) is not Event.BREAK:
            count -= 1


def time_rounds(loop: Loop, count: int, timing: Timing | None = None) -> Generator[None, Event, Timing]:
    """Lets `count` rounds pass and times the ordinary ones. The device is drained only around a stretch of them."""
    timing = timing or Timing()
    loop.backend.drain()
    marks: Marks = [("round", perf_counter())]
    loop.listener = lambda label: marks.append((label, perf_counter()))
    while count > 0:
        event = yield
        now = perf_counter()
        if event is Event.ROUND:
            marks.append(("round", now))
            timing.rounds.append(marks)
        if event is not Event.BREAK:
            count -= 1
        if event is not Event.ROUND or count == 0:
            loop.backend.drain()
            if event is Event.RESUME:
                timing.breaks += 1
            else:
                timing.drained_s += perf_counter() - now
            now = perf_counter()
        marks = [("round", now)]
    loop.listener = None
    return timing


def rounds_in(loop: Loop, seconds: float, round_s: float, least: int, most: int, workers: int = 0) -> int:
    """As many rounds as fit, in whole cycles of the loader's workers and of logging if one fits."""
    count = max(1, min(max(least, round(seconds / round_s)), most))
    workers = workers or loop.backend.loader_cycle()[0]
    cycle = next(size for size in (math.lcm(workers, _LOGGING_CYCLE), workers, 1) if size <= count)
    return loop.backend.agree(count - count % cycle)


def warm_up(loop: Loop, most: int, window_s: float = _WINDOW_S) -> Generator[None, Event, tuple[float, bool]]:
    """Waits until two windows in a row keep one pace. Gives a round's seconds, and whether they did."""
    start, count, spent_s = loop.rounds, 1, 0.0
    paces: list[float] = []
    ordinary = breaks = 0
    while True:
        began = perf_counter()
        window = yield from time_rounds(loop, count)
        pace = window.round_s if window.rounds else (perf_counter() - began) / count
        ordinary, breaks = ordinary + len(window.rounds), breaks + window.breaks
        if breaks >= 3 and breaks > ordinary / 2:
            loop.ignores_breaks = True
        # The first windows may hold a compilation, which is not ours to limit.
        spent_s += pace * count if len(paces) >= 2 else 0
        paces.append(pace)
        is_steady = len(paces) >= 3 and abs(pace / paces[-2] - 1) < _STEADY_WITHIN and spent_s >= window_s
        # A loop that outruns its workers is living on batches that they made while it started.
        is_steady = is_steady and loop.backend.loader_pace_s() < pace * (1 + _STEADY_WITHIN / 2)
        left = most - (loop.rounds - start)
        if loop.backend.agree(is_steady or spent_s > _MOST_WARM_UP_S * window_s / _WINDOW_S or left <= 0):
            loop.is_settled = True
            loop.ignores_breaks |= ordinary == 0
            return pace, is_steady
        workers = loop.backend.loader_cycle()[0]
        count = rounds_in(loop, window_s, pace, workers if pace * workers < 2 else 1, left)
