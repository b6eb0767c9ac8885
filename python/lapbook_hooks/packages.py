"""Tells the user's own files from those of libraries."""

from __future__ import annotations

import functools
import os
import re

_HOOKS = os.path.dirname(os.path.dirname(__file__))
_STANDARD = os.path.dirname(os.__file__)
_INSTALLED = re.compile(r"/(?:site|dist)-packages/([^/.]+)")


@functools.cache
def package_of(file: str) -> str | None:
    """None for a file of the user's, and empty for Python's own, generated code and the hooks."""
    installed = _INSTALLED.search(file)
    if installed:
        return installed.group(1)
    return "" if file.startswith((_HOOKS, _STANDARD, "<")) or "torchinductor" in file else None
