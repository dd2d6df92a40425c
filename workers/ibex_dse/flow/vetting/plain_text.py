"""Has an upload read in the sandbox, and gives the one text that stands for it from then on."""

import json
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from ibex_dse.domain.extension import ExtensionUse
from ibex_dse.domain.text import decode_text
from ibex_dse.domain.values import Source
from ibex_dse.flow.rtl import uploads, upstream
from ibex_dse.flow.step import Context
from ibex_dse.flow.vetting import reading, socket
from ibex_dse.flow.vetting.reading.job import ANSWER, JOB, Answer, Job

READER = Path(reading.__file__).parent


def read_upload(
    context: Context,
    folder: Path,
    extension: ExtensionUse,
    files: Mapping[str, Source],
    surroundings: Sequence[str],
) -> Answer:
    """`surroundings` are the files in `folder` that hold the socket."""
    own = f"uploads/{extension.name}"
    listed = {_name_in_upload(source): source for source in extension.sources}
    for name, source in {**files, **listed}.items():
        (folder / own / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / own / name).write_bytes(_as_utf8(context.path(source).read_bytes()))
    upstream.copy_headers(folder / "ibex")
    job = Job(
        folder=own,
        sources=list(listed),
        headers="ibex",
        module=extension.module,
        prefix=uploads.prefix(extension.name),
        surroundings=list(surroundings),
        top=socket.TOP,
    )
    (folder / JOB).write_text(json.dumps(asdict(job)))
    root = READER.parents[reading.__name__.count(".")]
    context.run(
        [sys.executable, "-P", "-m", reading.__name__],
        cwd=folder,
        env={"PYTHONPATH": str(root)},
        name="slang",
    )
    return Answer(**json.loads((folder / ANSWER).read_bytes()))


def _name_in_upload(source: Source) -> str:
    return re.sub(r"^uploads/[^/]+/[^/]+/files/", "", source.path)


def _as_utf8(content: bytes) -> bytes:
    """A file such as a data sheet, which no source would name, stays as it is."""
    is_binary = b"\0\0" in content[:4096] or content.startswith(b"%PDF")
    return content if is_binary or content.isascii() else decode_text(content).encode(errors="replace")
