"""Refuses, before anything is stored or built, to run uploads on a machine that cannot confine them."""

import sys

from ibex_dse.domain.errors import InputError
from ibex_dse.flow.sandbox import sandbox_problem
from ibex_dse.settings import UNCONFINED_ON_REQUEST, Settings


def require_confinement(settings: Settings) -> None:
    """The runner holds the same rule for each step. This says it once, with the cure."""
    problem = sandbox_problem()
    if problem is None:
        return
    if settings.may_run_unconfined:
        print("Uploads run without the sandbox, as IBEX_DSE_REQUIRE_SANDBOX asks.", file=sys.stderr)
        return
    refusal = f"uploaded code runs only in the sandbox, and {problem}."
    raise InputError(refusal if settings.database_url else f"{refusal}\n{UNCONFINED_ON_REQUEST}")
