"""One call of a model as two graphs, forward and backward, which autograd sees as one node."""

from __future__ import annotations

import contextlib
import weakref
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch.utils._pytree import tree_flatten

from . import Uncapturable, device
from .reach import is_value

#: Calls the model with these tensors in place of the program's.
Run = Callable[["list[Any]"], Any]


@contextlib.contextmanager
def _standing_in(module: Any, aliases: dict[int, Any]) -> Iterator[None]:
    """The real parameters' autograd nodes belong to the program's stream, which a capture may not touch."""
    undo: list[tuple[Any, Any, Any]] = []

    def put(holder: Any, key: Any, value: Any) -> None:
        undo.append((holder, key, holder[key]))
        holder[key] = value

    for part in module.modules():
        for name, parameter in part._parameters.items():
            if id(parameter) in aliases:
                put(part._parameters, name, aliases[id(parameter)])
        if isinstance(part, torch.nn.RNNBase):
            # Or it would take its weights for new ones, and move them.
            weights = [aliases.get(id(one), one) for one in part._flat_weights]
            put(vars(part), "_flat_weights", weights)
            put(vars(part), "_flat_weight_refs", [None if one is None else weakref.ref(one) for one in weights])
    try:
        yield
    finally:
        for holder, key, value in reversed(undo):
            holder[key] = value


def _leaves_under(outputs: list[Any]) -> set[int]:
    nodes, seen, leaves = [one.grad_fn for one in outputs], set(), set()
    while nodes:
        node = nodes.pop()
        if node is not None and node not in seen:
            seen.add(node)
            if hasattr(node, "variable"):
                leaves.add(id(node.variable))
            nodes += [following for following, _ in node.next_functions]
    return leaves


def _users(storages: list[Any]) -> list[int]:
    return [torch._C._storage_Use_Count(storage._cdata) for storage in storages]


class _Turn:
    """Lives as long as autograd may still ask for one call's backward pass."""


class Passes:
    def __init__(self, module: Any, run: Run, inputs: list[Any], parameters: list[Any], graded: list[int]) -> None:
        """`graded` numbers the output tensors that a gradient comes back for."""
        self.parameters, self.graded = parameters, graded
        self.has_failed = False
        self._turn: Callable[[], _Turn | None] = lambda: None
        self._inputs = [one.detach().clone() for one in inputs]
        sources = [one.data.requires_grad_(real.requires_grad) for one, real in zip(self._inputs, inputs)]
        aliases = {id(one): torch.nn.Parameter(one.data) for one in parameters}
        with _standing_in(module, aliases):
            self._forward, result = device.capture(lambda: run(sources))
            self.leaves, self.shape = tree_flatten(result)
            if not all(isinstance(one, torch.Tensor) or is_value(one) for one in self.leaves):
                raise Uncapturable("it returns more than tensors")
            outputs = [one for one in self.leaves if isinstance(one, torch.Tensor)]
            self.is_differentiable = [one.requires_grad for one in outputs]
            self._outputs = [one.detach() for one in outputs]
            sources += aliases.values()
            if not _leaves_under(outputs) <= set(map(id, sources)):
                raise Uncapturable("it trains a tensor that is not its own")
            if graded:
                self._capture_backward([outputs[at] for at in graded], sources)
        self.leaves = [... if isinstance(one, torch.Tensor) else one for one in self.leaves]

    def _capture_backward(self, outputs: list[Any], sources: list[Any]) -> None:
        self._incoming = [torch.zeros_like(one) for one in outputs]
        wanted = [one for one in sources if one.requires_grad]

        def backward() -> list[Any]:
            found = dict(zip(map(id, wanted), torch.autograd.grad(outputs, wanted, self._incoming, allow_unused=True)))
            taken, gradients = {one.data_ptr() for one in self._incoming}, []
            for source in sources:
                gradient = found.get(id(source))
                if gradient is not None and gradient.layout != torch.strided:
                    raise Uncapturable("a gradient is sparse")
                # Each becomes a `.grad` as it is, so it must be laid out like its parameter and share with no other.
                if gradient is not None and (gradient.stride() != source.stride() or gradient.data_ptr() in taken):
                    gradient = torch.empty_like(source).copy_(gradient)
                taken.add(0 if gradient is None else gradient.data_ptr())
                gradients.append(gradient)
            return gradients

        # With memory of its own: the next forward pass must leave the gradients be.
        with torch.autocast(device.TYPE, enabled=False):
            self._backward, self._gradients = device.capture(backward)
        self._storages = [one.untyped_storage() for one in self._gradients[len(self._inputs) :] if one is not None]
        self._idle_users: list[int] | None = None

    @property
    def is_busy(self) -> bool:
        return self._turn() is not None

    def forward(self, inputs: list[Any]) -> tuple[Any, ...]:
        for own, given in zip(self._inputs, inputs):
            own.copy_(given)
        self._forward()
        # The program may keep what it gets.
        return tuple(one.clone() for one in self._outputs)

    def call(self, run: Run, inputs: list[Any], buffers: list[Any]) -> tuple[Any, ...]:
        if not any(self.is_differentiable):
            with torch.no_grad():
                return self.forward(inputs)
        turn = _Turn()
        self._turn = weakref.ref(turn)
        return _Replay.apply((self, turn, run, inputs, buffers), *inputs, *self.parameters)  # type: ignore[no-any-return]

    def _reclaim_gradients(self) -> bool:
        """False if the program still holds a gradient of the last replay, other than as a `.grad` that accumulates."""
        users = _users(self._storages)
        self._idle_users = list(map(min, users, self._idle_users or users))
        if users == self._idle_users:
            return True
        for parameter, own in zip(self.parameters, self._gradients[len(self._inputs) :]):
            if own is not None and parameter.grad is not None and parameter.grad.data_ptr() == own.data_ptr():
                parameter.grad.data = own.clone()
        return _users(self._storages) == self._idle_users

    def backward(self, turn: _Turn, incoming: tuple[Any, ...]) -> list[Any] | None:
        """None where the graph cannot give them: for a second pass, a second derivative or another output."""
        graded = [at for at, one in enumerate(incoming) if one is not None]
        is_fit = self._turn() is turn and graded == self.graded and not torch.is_grad_enabled()
        if not (is_fit and graded and self._reclaim_gradients()):
            self.has_failed = True
            return None
        self._turn = lambda: None
        for own, at in zip(self._incoming, graded):
            own.copy_(incoming[at])
        self._backward()
        count = len(self._inputs)
        of_inputs = [one if one is None else one.clone() for one in self._gradients[:count]]
        return of_inputs + [one if one is None else one.detach() for one in self._gradients[count:]]


class _Replay(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, call: tuple[Any, ...], *tensors: Any) -> tuple[Any, ...]:
        passes, _, _, inputs, _ = context.call = call
        context.offset = device.random_offset()
        context.autocast = torch.get_autocast_dtype(device.TYPE), torch.is_autocast_enabled(device.TYPE)
        context.set_materialize_grads(False)
        outputs: tuple[Any, ...] = passes.forward(inputs)
        context.mark_non_differentiable(*(one for one, has in zip(outputs, passes.is_differentiable) if not has))
        return outputs

    @staticmethod
    def backward(context: Any, *incoming: Any) -> tuple[Any, ...]:
        passes, turn, *_ = context.call
        return None, *(passes.backward(turn, incoming) or _recomputed(context, incoming))


def _recomputed(context: Any, incoming: tuple[Any, ...]) -> list[Any]:
    """Runs the call again eagerly, as checkpointing does, with the same random numbers and no trace in its buffers."""
    passes, _, run, inputs, buffers = context.call
    is_twice, kept = torch.is_grad_enabled(), [one.clone() for one in buffers]
    with torch.enable_grad(), torch.autocast(device.TYPE, *context.autocast), device.random_offset_at(context.offset):
        sources = [one.view_as(one) for one in inputs]
        outputs = [one for one in tree_flatten(run(sources))[0] if isinstance(one, torch.Tensor)]
    sources += passes.parameters
    wanted = [one for one in sources if one.requires_grad]
    pairs = [(output, gradient) for output, gradient in zip(outputs, incoming) if gradient is not None]
    ends, starts = [output for output, _ in pairs], [gradient for _, gradient in pairs]
    found = torch.autograd.grad(ends, wanted, starts, allow_unused=True, create_graph=is_twice) if pairs else ()
    for buffer, value in zip(buffers, kept):
        buffer.data.copy_(value)
    by_source = dict(zip(map(id, wanted), found))
    return [by_source.get(id(one)) for one in sources]
