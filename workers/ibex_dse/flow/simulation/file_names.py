"""Error messages name an uploaded file as its owner does."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from ibex_dse.domain.errors import StepError

_STORE_PREFIX = re.compile(r"(?:\./)?uploads/[a-z0-9-]+/[0-9a-f]+/files/(?:\./)?")


def users_name(text: str) -> str:
    return _STORE_PREFIX.sub("", text)


@contextmanager
def users_file_names() -> Iterator[None]:
    try:
        yield
    except StepError as error:
        raise type(error)(users_name(str(error))) from None
