"""Watches one real call of a model, to see whether a replay could stand for the next."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from .. import randomness
from . import device
from .reach import is_value
from .watched import Watched

#: A recurrent layer is one operator, and a kernel or two for each of its steps.
_RECURRENT_LAUNCHES = 20


def _address(tensor: Any) -> int:
    return int(tensor.untyped_storage().data_ptr())


class Probe(TorchDispatchMode):  # type: ignore[misc]
    def __init__(self, inputs: list[Any]) -> None:
        super().__init__()
        #: Each operator with its shapes, its numbers, and the address of each tensor from outside.
        self.operators: list[object] = []
        self.launches = 0
        self.obstacle: str | None = None
        #: A graph reads these by address, so they must outlive it.
        self.outside: dict[int, Any] = {}
        self._inputs = inputs
        self._own = set(map(_address, inputs))

    def run(self, module: Any, call: Callable[[], Any], is_compiled: bool) -> Any:
        """Compiled code would not run under a dispatch mode, so its operators go unseen."""
        _start_dispatching()
        watched, drawn = Watched(module), randomness.host_state()
        versions = [one._version for one in self._inputs if not one.is_inference()]
        waits: list[str] = []
        with device.as_if_capturing(), device.noting_waits(waits), contextlib.nullcontext() if is_compiled else self:
            result = call()
        if waits:
            self.obstacle = f"it waits for the GPU at {waits[0]}"
        elif randomness.host_state() != drawn:
            self.obstacle = "it draws random numbers on the host"
        elif not watched.is_unchanged():
            self.obstacle = "it changes its own attributes"
        elif versions != [one._version for one in self._inputs if not one.is_inference()]:
            self.obstacle = "it changes its input in place"
        self._inputs = []
        return result

    def _describe(self, one: Any) -> object:
        if not isinstance(one, torch.Tensor):
            return repr(one) if is_value(one) else type(one)
        if one.layout != torch.strided or type(one) not in (torch.Tensor, torch.nn.Parameter):
            self.obstacle = "it uses a sparse tensor, or a subclass"
            return None
        address = _address(one)
        if address in self._own or one.numel() == 0:
            return one.shape, one.dtype, one.storage_offset() if address not in map(_address, self._inputs) else 0
        if one.device.type != device.TYPE:
            self.obstacle = "it reads a tensor on the host"
        self.outside[address] = one.untyped_storage()
        return one.shape, one.dtype, one.data_ptr()

    def __torch_dispatch__(self, operator: Any, types: Any, args: Any = (), options: Any = None) -> Any:
        name, given = str(operator), tree_leaves((args, options))
        result = operator(*args, **(options or {}))
        made = [one for one in tree_leaves(result) if isinstance(one, torch.Tensor) and one.layout == torch.strided]
        if "lift_fresh" in name:
            self._own.update(map(_address, made))
        self.operators.append((name, *map(self._describe, given)))
        read = [one for one in given if isinstance(one, torch.Tensor)]
        if "c10d" in name:
            self.obstacle = "it talks to other ranks"
        elif "copy" in name and len({one.device for one in (*read, *made)}) > 1:
            self.obstacle = "it copies between the host and the device"
        elif "_local_scalar_dense" in name and read[0].device.type == device.TYPE:
            self.obstacle = "it waits for the GPU"
        self._own.update(address for address in map(_address, made) if address not in self.outside)
        if not operator.is_view and "empty" not in name and "_unsafe_view" not in name:
            self.launches += _RECURRENT_LAUNCHES if "rnn" in name else 1
        return result


@functools.cache
def _start_dispatching() -> None:
    """A mode's first operator imports Dynamo, which draws random numbers and brings NumPy's generator with it."""
    with randomness.restored(), Probe([]):
        torch.empty(0)
