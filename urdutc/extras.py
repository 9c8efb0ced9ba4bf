"""Optional dependencies, imported on first use."""

import importlib
from types import ModuleType

from urdutc.errors import MissingExtraError


def require(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f'This needs the {extra} extra. In your copy of urdutc, run: pip install ".[{extra}]"'
        ) from error
