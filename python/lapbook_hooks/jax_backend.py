"""The hooks for JAX. A round is a call of the jitted function that the program calls most."""

from __future__ import annotations

import glob
import gzip
import shutil
import types
from typing import Any

import jax

from . import session
from .loop import Loop
from .patching import Function, replace


class JaxBackend:
    def __init__(self) -> None:
        self._folder = ""

    def drain(self) -> None:
        jax.block_until_ready(jax.live_arrays())

    def is_capturing(self) -> bool:
        return False

    def ranks(self) -> tuple[int, int]:
        return 0, 1

    def agree(self, count: int) -> int:
        return count

    def loader_cycle(self) -> tuple[int, int]:
        return 1, 0

    def loader_pace_s(self) -> float:
        return 0.0

    def added_start_s(self) -> float:
        return 0.0

    def note_pause(self, start: float, end: float) -> None:
        pass

    def peak_bytes(self) -> int | None:
        return None

    def start_timing(self) -> None:
        pass

    def end_timing(self, rounds: int) -> None:
        pass

    def prepare_profiler(self) -> None:
        options = jax.profiler.ProfileOptions()
        options.python_tracer_level = 0
        self._folder = session.path("jax")
        jax.profiler.start_trace(self._folder, profiler_options=options)

    def start_profiler(self) -> None:
        pass

    def mark(self, label: str) -> None:
        # One jitted function holds every phase. JAX would cut a name at a colon.
        if label[0] not in "+-":
            with jax.profiler.TraceAnnotation(f"lapbook {label}"):
                pass

    def stop_profiler(self, path: str | None) -> None:
        jax.profiler.stop_trace()
        if path:
            newest = max(glob.glob(f"{self._folder}/plugins/profile/*/*.trace.json.gz"))
            with gzip.open(newest) as packed, open(path, "wb") as plain:
                shutil.copyfileobj(packed, plain)

    def start_survey(self) -> None:
        pass

    def facts(self, surveyed_rounds: int) -> dict[str, Any]:
        device = jax.devices()[0]
        return {"framework": "jax", "settings": {"gpu": device.device_kind if device.platform == "gpu" else None}}


def watch(loop: Loop) -> None:
    session.tell("framework", name="JAX")
    backend = JaxBackend()

    class Jitted:
        def __init__(self, function: Any) -> None:
            self.__wrapped__ = function

        def __getattr__(self, name: str) -> Any:
            return getattr(object.__getattribute__(self, "__wrapped__"), name)

        def __get__(self, owner: Any, kind: Any = None) -> Any:
            return self if owner is None else types.MethodType(self, owner)

        def __reduce__(self) -> Any:
            return self.__wrapped__.__reduce__()

        def __call__(self, /, *args: Any, **options: Any) -> Any:
            if not loop.enter("forward", may_start_round=True):
                return self.__wrapped__(*args, **options)
            try:
                return self.__wrapped__(*args, **options)
            finally:
                loop.leave()
                loop.finished("forward", id(self), backend)

    def wrap(original: Function) -> Function:
        def jit(*args: Any, **options: Any) -> Any:
            made = original(*args, **options)
            return Jitted(made) if args or "fun" in options else lambda function: Jitted(made(function))

        return jit

    replace(jax, "jit", wrap)
    replace(jax, "pmap", wrap)
