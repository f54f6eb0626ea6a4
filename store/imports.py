"""Import a library without what it loads only because that happens to be installed."""

import sys
from importlib import import_module
from types import ModuleType


def import_without_pandas(name: str) -> ModuleType:
    """sqlite-utils and scikit-learn would spend 0.13 s and 35 MB on it in each process. Nothing needs it."""
    if "pandas" in sys.modules:
        return import_module(name)
    sys.modules["pandas"] = None  # type: ignore[assignment]
    try:
        return import_module(name)
    finally:
        del sys.modules["pandas"]
