"""How an embedded server starts its worker, wherever the `ibex-dse` script was installed."""

import typer

from ibex_dse.worker.service.command import worker

typer.run(worker)
