"""Answers the job in the current folder."""

import json
from pathlib import Path

from ibex_dse.flow.rewriting.job import ANSWER, JOB, Encoding
from ibex_dse.flow.suggesting.answer import answer
from ibex_dse.flow.suggesting.job import Job, Linked


def main() -> None:
    given = json.loads(Path(JOB).read_bytes())
    given["linked"] = [Linked(**each) for each in given["linked"]]
    for name in ("encodings", "standard"):
        given[name] = [Encoding(**each) for each in given[name]]
    Path(ANSWER).write_text(json.dumps(answer(Job(**given))))


if __name__ == "__main__":
    main()
