"""A client for a running ibex-dse server: submit a study, follow it, and get its points as a DataFrame."""

from ibex_dse.client.studies import Client, RemoteStudy
from ibex_dse.domain.errors import InputError

__all__ = ["Client", "InputError", "RemoteStudy"]
