"""One way in which a model is called: with these shapes, in this mode. It is watched, captured, and then replayed."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

import torch
from torch.utils._pytree import tree_leaves, tree_map_only, tree_unflatten

from ...pytorch.wrapping import is_compiled
from .. import calls
from . import Uncapturable, device
from .passes import Passes, Run
from .probe import Probe
from .watched import Watched, has_hooks

#: The first call lets libraries start and kernels be chosen; the next two are compared.
_WARM_CALLS, _PROBED_CALLS = 1, 2
#: A replay costs the host about as much as this many launches.
_FEWEST_LAUNCHES = 6
#: Calls that wait for their backward pass at once, as a discriminator's on real and on fake pictures do.
_MOST_COPIES = 4
#: State that is not watched, such as a library's own, shows in the operators.
_PROBE_EVERY = 1000
_MOST_STALE_CALLS = 3
_CALLS_TO_PAY = 50


class TooSmall(Uncapturable):
    pass


class Outdated(Exception):
    """The model has changed, and must be watched anew."""

    def __init__(self, has_paid: bool) -> None:
        self.has_paid = has_paid


@contextlib.contextmanager
def _as_in_a_graph(is_eager: bool) -> Iterator[None]:
    # A cast that was cached outside would be missing from the graph, and one from inside holds nothing yet.
    torch.clear_autocast_cache()
    calls.state.may_not_wait, calls.state.is_eager = True, is_eager
    try:
        yield
    finally:
        calls.state.may_not_wait = calls.state.is_eager = False
        torch.clear_autocast_cache()


class Variant:
    def __init__(self, module: Any) -> None:
        parts = list(module.modules())
        if any(map(has_hooks, parts)):
            raise Uncapturable("it has hooks, which a replay would skip")
        self.has_replayed = False
        self._is_compiled = any(map(is_compiled, parts))
        self._calls = self._stale_calls = 0
        self._probe: Probe | None = None
        self._watched: Watched | None = None
        self._graded: set[int] = set()
        self._obstacle: Uncapturable | None = None
        self._copies: list[Passes] = []
        self._buffers = list(module.buffers())

    def call(self, module: Any, run: Run, inputs: list[Any], parameters: list[Any]) -> Any:
        """Raises before the model has run, if at all."""
        if self._obstacle:
            raise self._obstacle
        if any(copy.has_failed for copy in self._copies):
            raise Uncapturable("its backward pass differs from step to step")
        if self._watched and not self._watched.is_unchanged():
            self._stale_calls += 1
            if self._stale_calls >= _MOST_STALE_CALLS:
                raise Outdated(has_paid=self._calls > _CALLS_TO_PAY)
            return run(inputs)
        self._stale_calls = 0
        self._calls += 1
        if self._calls <= _WARM_CALLS:
            return run(inputs)
        if self._calls <= _WARM_CALLS + _PROBED_CALLS or self._calls % _PROBE_EVERY == 0:
            return self._probed(module, run, inputs)
        # The probed calls were eager, and a capture cannot compile.
        if self._calls == _WARM_CALLS + _PROBED_CALLS + 1 and calls.has_layer(calls.Depth.COMPILER):
            # A capture runs on copies, so compile for those: code compiled for a slice would not take them.
            return run([one.clone() for one in inputs])
        passes = self._free_copy(module, run, inputs, parameters)
        if passes is None:
            return run(inputs)
        self.has_replayed = True
        outputs = iter(passes.call(run, inputs, self._buffers))
        return tree_unflatten([next(outputs) if one is ... else one for one in passes.leaves], passes.shape)

    def _probed(self, module: Any, run: Run, inputs: list[Any]) -> Any:
        probe = Probe(inputs)
        with _as_in_a_graph(is_eager=True):
            result = probe.run(module, lambda: run(inputs), self._is_compiled)
        if probe.obstacle:
            self._obstacle = Uncapturable(probe.obstacle)
        elif self._probe and probe.operators != self._probe.operators:
            self._obstacle = Uncapturable("its operators, or the numbers that they get, differ from call to call")
        elif probe.launches < _FEWEST_LAUNCHES and not self._is_compiled:
            self._obstacle = TooSmall()
        self._probe, self._watched = self._probe or probe, self._watched or Watched(module)
        if self._obstacle:
            return result
        # Copies get only the program's gradients: logits would get one from a loss that the model returns with them.
        result = tree_map_only(torch.Tensor, lambda one: one if one.grad_fn is None else one.clone(), result)
        for at, output in enumerate(one for one in tree_leaves(result) if isinstance(one, torch.Tensor)):
            if output.grad_fn is not None:
                output.register_hook(functools.partial(self._on_gradient, at, []))
        return result

    def _on_gradient(self, at: int, earlier: list[None], gradient: Any) -> None:
        if torch.is_grad_enabled() or earlier:
            self._obstacle = Uncapturable("it is differentiated twice")
        if gradient is not None:
            self._graded.add(at)
            earlier.append(None)

    def _free_copy(self, module: Any, run: Run, inputs: list[Any], parameters: list[Any]) -> Passes | None:
        free = next((copy for copy in self._copies if not copy.is_busy), None)
        is_trained = torch.is_grad_enabled() and any(one.requires_grad for one in (*parameters, *inputs))
        # Until a backward pass has run eagerly, its libraries have not started.
        if free or len(self._copies) >= _MOST_COPIES or (is_trained and not self._graded):
            return free
        if not device.make_room():
            raise Uncapturable("the device has no room for a graph's own memory")
        is_compiled = self._is_compiled or calls.has_layer(calls.Depth.COMPILER)
        stance = getattr(torch.compiler, "set_stance", None) if is_compiled else None
        with _as_in_a_graph(is_eager=False), stance("fail_on_recompile") if stance else contextlib.nullcontext():
            trained = [one for one in parameters if one.requires_grad and is_trained]
            self._copies.append(Passes(module, run, inputs, trained, sorted(self._graded)))
        return self._copies[-1]
