"""Tables of numbers as bytes for the database."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluation.scoring.metrics import Floats

FORMAT = 1


def pack(tables: Sequence[NDArray[Any]]) -> bytes:
    file = io.BytesIO()
    np.savez_compressed(file, *tables, format=np.array(FORMAT))
    return file.getvalue()


def unpack(packed: bytes | memoryview) -> list[Floats]:
    with np.load(io.BytesIO(packed), allow_pickle=False) as tables:
        return [tables[name] for name in tables if name != "format"]
