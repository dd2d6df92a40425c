"""How an embedded server starts its worker, wherever the `ibex-dse` script was installed."""

from ibex_dse.cli.main import main

main()
