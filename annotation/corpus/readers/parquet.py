"""Parquet files. Their rows are read as JSON objects would be."""

from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from typing import Any

from annotation.corpus.readers.json_values import Values
from annotation.corpus.readers.limits import max_memory
from annotation.corpus.readers.sources import Source, check_unpacked
from kwtweet.errors import InputError
from kwtweet.isolation import Opener, isolated
from kwtweet.tables import check_parquet_support

_BATCH = 1024


def parquet_values(source: Source) -> Values:
    check_parquet_support()
    size = source.given_size
    with closing(isolated(partial(_batches, size), source.open, max_memory(size))) as batches:
        yield from enumerate((row for batch in batches for row in batch), 1)


def _batches(given_size: int, opener: Opener) -> Iterator[list[dict[str, Any]]]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    unpacked = 0
    try:
        with opener() as file:
            table = ParquetFile(file, pre_buffer=False, buffer_size=1 << 20)
            for batch in table.iter_batches(_BATCH, use_threads=False):
                columns = [_plain(column) for column in batch.columns]
                unpacked += batch.num_rows + sum(column.nbytes for column in columns)
                check_unpacked(unpacked, given_size)
                yield pa.record_batch(columns, batch.schema.names).to_pylist()
    except (InputError, MemoryError):
        raise
    except (ArithmeticError, OSError, ValueError, pa.ArrowException):
        raise InputError("The Parquet file is damaged or cut short. Download it again.") from None


def _plain(column: Any) -> Any:
    import pyarrow as pa

    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if pa.types.is_timestamp(column.type):  # nanoseconds would need pandas
        return column.cast(pa.timestamp("us", column.type.tz), safe=False)
    if pa.types.is_binary(column.type):  # some writers do not mark their strings
        with suppress(pa.ArrowInvalid):
            return column.cast(pa.string())
    return column
