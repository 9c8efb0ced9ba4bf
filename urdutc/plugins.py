"""Loading a user's own scorer, classifier, stemmer or stop list, given as an object or as `module:name`."""

import importlib
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial, reduce
from pathlib import Path
from typing import Any, Self

from urdutc.errors import Message, SettingError

_REFERENCE = re.compile(r"[^\W\d][\w.]*:[^\W\d][\w.]*")
_LONGEST_NAME = 80


class Plugin(str):
    """A user's object. The string is the name that tables and cards show, and `target` is the object itself."""

    target: Any

    def __new__(cls, name: str, target: Any) -> Self:
        plugin = super().__new__(cls, name)
        plugin.target = target
        return plugin

    def __reduce__(self) -> tuple[Any, ...]:
        return Plugin, (str(self), self.target)

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    @contextmanager
    def blamed(self, setting: str) -> Iterator[None]:
        """Report any exception in the block as an error in the user's code, with its file and line."""
        try:
            yield
        except Exception as error:
            import traceback

            frame = traceback.extract_tb(error.__traceback__)[-1]
            fact = f"{self} failed at {frame.filename}, line {frame.lineno}: {type(error).__name__}: {error}."
            raise SettingError(Message(fact, f"Fix that code, or change {{{setting}}}.")) from error


def is_reference(value: Any) -> bool:
    return isinstance(value, str) and _REFERENCE.fullmatch(value) is not None


def as_plugin(setting: str, value: Any) -> Plugin:
    if isinstance(value, Plugin):
        return value
    if not isinstance(value, str):
        return Plugin(_name_of(value), value)
    module, _, name = value.partition(":")
    try:
        return Plugin(value, reduce(getattr, name.split("."), importlib.import_module(module)))
    except Exception as error:
        fact = f"Can't load {value} ({type(error).__name__}: {error})."
        advice = f"Set {{{setting}}} to module:name, with the module in the current folder or on PYTHONPATH."
        raise SettingError(Message(fact, advice)) from error


def _name_of(target: Any) -> str:
    if isinstance(target, partial):
        return _name_of(target.func)
    shown = getattr(target, "__name__", None) or " ".join(repr(target).split()).removesuffix("()")
    return shown.strip("<>") if len(shown) <= _LONGEST_NAME and " at 0x" not in shown else type(target).__name__


def fingerprint(plugin: Plugin) -> str:
    """Return a hash that changes when the object's state changes, or any source file that it may use.

    Those files are its own package, the files beside it, and every loaded module that isn't an installed library.
    """
    import hashlib
    import sysconfig

    import cloudpickle

    try:
        digest = hashlib.sha256(cloudpickle.dumps(plugin.target))
    except Exception:  # changes can't be detected, so always treat the object as changed
        return os.urandom(16).hex()
    libraries = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")] + [Path(__file__).parent]
    loaded = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    files = {Path(file) for file in loaded if file and not any(map(Path(file).is_relative_to, libraries))}
    inner = plugin.target.func if isinstance(plugin.target, partial) else plugin.target
    home = sys.modules.get(str(getattr(inner, "__module__", None) or plugin.partition(":")[0]).partition(".")[0])
    if file := getattr(home, "__file__", None):
        files.update(Path(file).parent.rglob("*.py") if hasattr(home, "__path__") else Path(file).parent.glob("*.py"))
    for path in sorted(filter(Path.is_file, files)):
        digest.update(path.read_bytes())
    return digest.hexdigest()
