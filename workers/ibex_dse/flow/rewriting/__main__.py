"""Rewrites the objects that the job in the current folder names."""

import json
from dataclasses import asdict
from pathlib import Path

from ibex_dse.flow.rewriting.job import ANSWER, JOB, PLAIN, Encoding, Job
from ibex_dse.flow.rewriting.program import Program, rewrite
from ibex_dse.flow.rewriting.rules import rules_of


def main() -> None:
    given = json.loads(Path(JOB).read_bytes())
    job = Job(**given | {"encodings": [Encoding(**each) for each in given["encodings"]]})
    program = Program({name: Path(name + PLAIN).read_bytes() for name in job.objects}, job.encodings)
    rules = rules_of(each for each in job.encodings if each.extension in job.rewrite_for)
    objects, claims = rewrite(program, rules, set(job.undecided))
    for name, content in objects.items():
        Path(name).write_bytes(content)
    Path(ANSWER).write_text(json.dumps([asdict(each) for each in claims]))


if __name__ == "__main__":
    main()
