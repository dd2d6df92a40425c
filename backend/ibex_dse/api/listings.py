"""Replies that list whole reports. These are sent as they are read, since each may take a megabyte."""

from collections.abc import Iterable, Iterator

from fastapi.responses import StreamingResponse
from pydantic import BaseModel

_CHUNK_BYTES = 2**20


def listing(reply: BaseModel, field: str, items: Iterable[BaseModel]) -> StreamingResponse:
    """`reply` as JSON, with `items` as its `field`."""
    return StreamingResponse(_chunks(reply, field, items), media_type="application/json")


def _chunks(reply: BaseModel, field: str, items: Iterable[BaseModel]) -> Iterator[bytes]:
    chunk = bytearray(f'{{"{field}":['.encode())
    for index, item in enumerate(items):
        if index:
            chunk += b","
        chunk += item.model_dump_json().encode()
        if len(chunk) > _CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk) + b"]," + reply.model_dump_json(exclude={field}).removeprefix("{").encode()
