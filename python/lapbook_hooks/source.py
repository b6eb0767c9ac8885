"""Finds the user's own line on the stack."""

from __future__ import annotations

import functools
import linecache
import os
import sys
from types import FrameType
from typing import Any

from . import session
from .packages import package_of


@functools.cache
def shown(file: str) -> str:
    return os.path.abspath(file).removeprefix(os.path.join(session.options["cwd"], ""))


def caller(making: object = None) -> tuple[tuple[str, int] | None, str | None]:
    """The user's innermost line, and the innermost package other than PyTorch that acts for it.

    The constructors of `making` are passed over.
    """
    frame: FrameType | None = sys._getframe(1)
    library = None
    while frame:
        package = package_of(frame.f_code.co_filename)
        if making is not None and frame.f_code.co_name == "__init__" and frame.f_locals.get("self") is making:
            package = ""
        if package is None:
            return (frame.f_code.co_filename, frame.f_lineno), library
        if package and package != "torch":
            library = library or package
        frame = frame.f_back
    return None, library


def describe(line: tuple[str, int] | None) -> dict[str, Any] | None:
    return line and {"file": shown(line[0]), "line": line[1], "code": linecache.getline(*line).strip()[:200]}
