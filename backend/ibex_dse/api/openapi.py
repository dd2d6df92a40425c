"""Prints the API's schema, with no server and no database: `python -m ibex_dse.api.openapi`."""

import json

from ibex_dse.api.app import create_api

if __name__ == "__main__":
    print(json.dumps(create_api().openapi(), indent=2))
