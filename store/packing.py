"""Values as the project file holds them: JSON, compressed text and plain arrays. Never pickles."""

import hashlib
import json
import math
import time
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import zstandard
from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]

# Sorted keys, so that equal values are equal text and SQL can compare them.
to_json = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode


def parse_all(values: Iterable[str]) -> list[Any]:
    """Several times faster than parsing each by itself."""
    return json.loads(f"[{','.join(values)}]")


def now() -> int:
    """Microseconds since 1970."""
    return time.time_ns() // 1000


def text_hash(text: str) -> str:
    """What a source text is known by, in every project and dataset."""
    return hashlib.sha256(text.encode()).hexdigest()


def compress(text: str) -> bytes:
    return zstandard.compress(text.encode())


def decompress(body: bytes) -> str:
    return zstandard.decompress(body).decode()


def pack(info: Any, arrays: Arrays) -> bytes:
    """One line of JSON, then the arrays' bytes. Thousands of these load far faster than .npz files."""
    layout = [[name, array.dtype.str, array.shape] for name, array in arrays.items()]
    header = to_json([info, layout]).encode() + b"\n"
    return zstandard.compress(b"".join([header, *(array.tobytes() for array in arrays.values())]), 1)


def unpack(packed: bytes) -> tuple[Any, dict[str, NDArray[Any]]]:
    """The arrays are read-only."""
    header, data = zstandard.decompress(packed).split(b"\n", 1)
    info, layout = json.loads(header)
    arrays, offset = {}, 0
    for name, dtype, shape in layout:
        arrays[name] = np.frombuffer(data, dtype, math.prod(shape), offset).reshape(shape)
        offset += arrays[name].nbytes
    return info, arrays
