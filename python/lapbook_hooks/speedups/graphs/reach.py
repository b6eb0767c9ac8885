"""Follows a model's code to the variables outside the model that it can read."""

from __future__ import annotations

import dis
import functools
import sys
import types
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import torch

from ...packages import package_of

_VALUES = (bool, int, float, str, bytes, type(None), torch.dtype, torch.device)
_MOST_ITEMS = 256
#: How far it goes into nested values. A library's object, such as a trainer, soon leads to all that the program has.
_DEEPEST, _OWN_LEVEL, _LIBRARY_LEVEL = 4, 1, 2
#: Where a method, a property, a partial or a decorator keeps the function that it stands for.
_WRAPPED = {
    types.MethodType: ("__func__", "__self__"),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
    property: ("fget",),
    functools.partial: ("func", "args", "keywords"),
    types.FunctionType: ("__wrapped__",),
}
_INTERNAL = frozenset(vars(torch.nn.Module())) - {"_parameters", "_buffers", "_modules"}
_BASES = ("torch", "builtins")
HOOKS = ("_forward_hooks", "_forward_pre_hooks", "_backward_hooks", "_backward_pre_hooks")


def is_value(one: object) -> bool:
    return isinstance(one, _VALUES)


def _codes(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _codes(constant)


@functools.cache
def _names_in(code: types.CodeType) -> tuple[set[str], set[str]]:
    """Its globals, and those with its attributes."""
    steps = [step for one in _codes(code) for step in dis.get_instructions(one)]
    named = {name for one in _codes(code) for name in one.co_names}
    return {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}, named


def _contents(cell: types.CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return None


def _is_users(module: types.ModuleType | None) -> bool:
    return module is not None and package_of(vars(module).get("__file__") or "<built-in>") is None


def _is_users_class(kind: type) -> bool:
    return _is_users(sys.modules.get(kind.__module__))


class Reach:
    """It enters the model's own methods and the user's functions, and no other function of a library's."""

    def __init__(self, module: Any) -> None:
        #: Live views of the values of modules, lists, dictionaries and plain objects.
        self.views: list[Any] = []
        #: Each reads one global, class attribute or variable of a closure.
        self.variables: dict[object, Callable[[], Any]] = {}
        self._seen: dict[int, Any] = {}
        self._follow(module)

    def _is_new(self, one: Any) -> bool:
        is_new = id(one) not in self._seen
        self._seen[id(one)] = one
        return is_new

    def _follow(self, one: Any, depth: int = 0) -> None:
        if depth >= _DEEPEST or isinstance(one, (*_VALUES, torch.Tensor, types.ModuleType)) or not self._is_new(one):
            return
        for name in _WRAPPED.get(type(one), ()):
            self._follow(getattr(one, name, None), depth)
        if isinstance(one, torch.nn.Module):
            self._follow_module(one)
        elif isinstance(one, types.FunctionType):
            if package_of(one.__code__.co_filename) is None:
                self._follow_function(one)
        elif isinstance(one, type):
            self._follow_classes(filter(_is_users_class, one.__mro__))
        else:
            self._follow_holder(one, depth)

    def _follow_module(self, module: Any) -> None:
        self.views += [vars(module).values(), *(getattr(module, name).values() for name in HOOKS)]
        self._follow_classes(one for one in type(module).__mro__ if one.__module__.partition(".")[0] not in _BASES)
        for value in [*module.children(), *(one for name, one in vars(module).items() if name not in _INTERNAL)]:
            self._follow(value)

    def _follow_holder(self, holder: Any, depth: int) -> None:
        self._follow(type(holder))
        inner = holder if isinstance(holder, (list, tuple, dict)) else getattr(holder, "__dict__", None)
        if isinstance(inner, (list, tuple, dict)) and len(inner) <= _MOST_ITEMS:
            view = inner.values() if isinstance(inner, dict) else inner
            self.views.append(view)
            is_own = inner is holder or _is_users_class(type(holder)) or type(holder).__name__.endswith("Namespace")
            for item in list(view):
                self._follow(item, depth + (_OWN_LEVEL if is_own else _LIBRARY_LEVEL))

    def _follow_classes(self, kinds: Iterable[type]) -> None:
        for kind in kinds:
            for name, one in list(vars(kind).items()) if self._is_new(kind.__mro__) else []:
                if isinstance(one, types.FunctionType) and name != "__init__":
                    self._follow_function(one)
                    self._follow(getattr(one, "__wrapped__", None))
                elif name[:2] != "__":
                    self._follow(self._watch(kind, name) if is_value(one) else one)

    def _follow_function(self, function: types.FunctionType) -> None:
        outer, named = _names_in(function.__code__)
        scope = function.__globals__
        found = [self._watch(scope, name) for name in outer if name in scope]
        for cell in function.__closure__ or ():
            self.variables[id(cell)] = functools.partial(_contents, cell)
            found.append(_contents(cell))
        found += function.__defaults__ or ()
        modules: set[int] = set()
        while found:
            one = found.pop()
            self._follow(one)
            # As in `settings.temperature`.
            if isinstance(one, types.ModuleType) and _is_users(one) and id(one) not in modules:
                modules.add(id(one))
                found += [self._watch(one, name) for name in named if name in vars(one)]

    def _watch(self, owner: Any, name: str) -> Any:
        scope = owner if isinstance(owner, dict) else vars(owner)
        self.variables[id(owner), name] = functools.partial(scope.get, name)
        return scope[name]
