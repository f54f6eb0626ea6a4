"""Values as the project file holds them: JSON, compressed text and plain arrays. Never pickles."""

import hashlib
import json
import math
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import zstandard
from numpy.typing import NDArray

from store.errors import DamagedPart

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


class StoredBody(bytes):
    """A compressed text that knows what it must hold, so that a worker can check it too."""

    hash: str
    file: str

    def is_intact(self) -> bool:
        return self.content() is not None

    def content(self) -> bytes | None:
        try:
            # As a stream, because a damaged header may claim any size.
            content = zstandard.ZstdDecompressor().decompressobj().decompress(self)
        except zstandard.ZstdError:
            return None
        return content if hashlib.sha256(content).hexdigest() == self.hash else None


def stored_body(body: bytes, digest: str, file: str) -> StoredBody:
    stored = StoredBody(body)
    stored.hash, stored.file = digest, file
    return stored


def damaged_text(file: str) -> DamagedPart:
    return DamagedPart(
        f"The stored text of {file} is damaged. Add that file again to mend it, or check the project, "
        "which mends it from a backup. The work on it is safe."
    )


def decompress(body: bytes) -> str:
    if not isinstance(body, StoredBody):
        return zstandard.decompress(body).decode()
    if (content := body.content()) is None:
        raise damaged_text(body.file)
    return content.decode()


def pack(info: Any, arrays: Arrays) -> bytes:
    """One line of JSON, then the arrays' bytes. Thousands of these load far faster than .npz files."""
    layout = [[name, array.dtype.str, array.shape] for name, array in arrays.items()]
    header = to_json([info, layout]).encode() + b"\n"
    content = b"".join([header, *(array.tobytes() for array in arrays.values())])
    return zstandard.ZstdCompressor(1, write_checksum=True).compress(content)


def unpack(packed: bytes) -> tuple[Any, dict[str, NDArray[Any]]]:
    """The arrays are read-only."""
    try:
        header, data = zstandard.decompress(packed).split(b"\n", 1)
        info, layout = json.loads(header)
    except (zstandard.ZstdError, ValueError) as error:
        raise DamagedPart("A stored model or result is damaged. Check the project to mend it.") from error
    arrays, offset = {}, 0
    for name, dtype, shape in layout:
        arrays[name] = np.frombuffer(data, dtype, math.prod(shape), offset).reshape(shape)
        offset += arrays[name].nbytes
    return info, arrays


def is_intact(packed: bytes) -> bool:
    unpacker = zstandard.ZstdDecompressor().decompressobj()
    with suppress(zstandard.ZstdError):
        unpacker.decompress(packed)
    return unpacker.eof
