"""Keeps a run that will be cut short from changing the user's files or reporting to their experiment tracker."""

from __future__ import annotations

import getpass
import os

from .. import session
from . import bytecode, files, landlock, trackers
from .shadow import Shadow

_CACHE_VARIABLES = (
    "HF_HOME",
    "HF_HUB_CACHE",
    "HF_DATASETS_CACHE",
    "TORCH_HOME",
    "TORCH_EXTENSIONS_DIR",
    "TORCHINDUCTOR_CACHE_DIR",
    "TRITON_CACHE_DIR",
    "CUDA_CACHE_PATH",
    "JAX_COMPILATION_CACHE_DIR",
)
_CACHES = ("huggingface", "torch", "torch_extensions")


def _caches() -> list[str]:
    """Downloads and compiled kernels, which the user's own next run is glad of."""
    home = os.path.expanduser("~")
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.join(home, ".cache")
    named = [os.environ[name] for name in _CACHE_VARIABLES if os.environ.get(name)]
    return [bytecode.FOLDER, *named, *(os.path.join(cache, name) for name in _CACHES), f"{home}/.triton", f"{home}/.nv"]


def _first_process() -> None:
    """What a process passes on to all that it starts."""
    try:
        user = getpass.getuser()
    except (KeyError, OSError):
        user = f"uid_{os.getuid()}"
    os.environ.setdefault("TORCHINDUCTOR_CACHE_DIR", f"{os.environ.get('TMPDIR') or '/tmp'}/torchinductor_{user}")
    os.environ["TMPDIR"] = session.path("tmp")
    os.makedirs(session.path("tmp"), exist_ok=True)
    for cache in _caches():
        try:
            os.makedirs(cache, exist_ok=True)
        except OSError:
            continue
    session.tell("guarded", isEnforced=landlock.confine_writes(_writable()))
    os.environ["LAPBOOK_GUARDED"] = session.folder


def _writable() -> list[str]:
    return ["/dev", "/proc", session.folder, *map(os.path.abspath, _caches()), *session.options["writable"]]


def protect() -> None:
    if os.environ.get("LAPBOOK_GUARDED") != session.folder:
        _first_process()
    bytecode.share()
    files.redirect(Shadow(session.folder, _writable(), session.options["cwd"], session.options["writable"]))
    trackers.silence()
