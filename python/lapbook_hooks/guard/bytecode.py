"""Has PyTorch compiled to bytecode once, where it was installed without, and not by each process anew."""

from __future__ import annotations

import importlib.util
import os
import sys

from .. import session

#: All runs of the program in one job share it.
FOLDER = os.path.join(os.path.dirname(session.folder), "bytecode")


def share() -> None:
    spec = importlib.util.find_spec("torch")
    if spec and spec.cached and not os.path.exists(spec.cached):
        sys.pycache_prefix = os.environ["PYTHONPYCACHEPREFIX"] = FOLDER
        sys.dont_write_bytecode = False
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
