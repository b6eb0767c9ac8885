"""The Python state that a model's forward pass may read. A graph is replayed only while all of it is unchanged."""

from __future__ import annotations

import itertools
import operator
from typing import Any

import torch

from .reach import HOOKS, Reach, is_value


def has_hooks(module: Any) -> bool:
    return any(getattr(module, name) for name in HOOKS)


class Watched:
    def __init__(self, module: Any) -> None:
        reach = Reach(module)
        self._views, self._variables = reach.views, list(reach.variables.values())
        self._values = self._read()
        self._tensors = [one for one in self._values if isinstance(one, torch.Tensor) and one.layout == torch.strided]
        self._addresses = list(map(torch.Tensor.data_ptr, self._tensors))

    def _read(self) -> list[Any]:
        return [*itertools.chain.from_iterable(self._views), *(read() for read in self._variables)]

    def is_unchanged(self) -> bool:
        now, before = self._read(), self._values
        if len(now) != len(before) or list(map(torch.Tensor.data_ptr, self._tensors)) != self._addresses:
            return False
        return all(map(operator.is_, now, before)) or all(
            one is other or (is_value(one) and type(one) is type(other) and one == other)
            for one, other in zip(now, before)
        )
