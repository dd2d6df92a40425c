"""`ibex-dse serve`: the API, alone in a lab or with its own broker and worker when embedded."""

import errno
import os
import signal
import socket
import sys
from contextlib import ExitStack, suppress
from typing import Annotated

import typer
import uvicorn

from ibex_dse.api.app import create_app
from ibex_dse.cli import embedded
from ibex_dse.cli.refusals import plain_errors
from ibex_dse.service import logs
from ibex_dse.service.accounts import users
from ibex_dse.service.errors import ServiceError
from ibex_dse.service.service import connect
from ibex_dse.service.settings import ServiceSettings, is_loopback

_IN_THE_CLEAR = (
    "This is plain HTTP, so passwords cross the network in the clear. "
    "Serve on loopback behind a TLS proxy, as docs/lab-server.md shows."
)


def serve(
    host: Annotated[str, typer.Option(help="Any address but loopback requires accounts.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    slots: Annotated[
        int | None, typer.Option(min=0, help="Steps run at once when embedded.", show_default="one a core")
    ] = None,
) -> None:
    with plain_errors():
        _run(host, port, slots)


def _run(host: str, port: int, slots: int | None) -> None:
    settings = ServiceSettings()
    accounts = needs_accounts(settings, host)
    if settings.broker_url and not settings.database_url:
        raise ServiceError("IBEX_DSE_BROKER_URL is set without IBEX_DSE_DATABASE_URL. A lab needs both.")
    settings = settings.model_copy(update={"require_sandbox": accounts or settings.require_sandbox})
    logs.configure(settings)
    for stop in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        listener = stack.enter_context(_listen(host, port))
        if settings.embedded:
            broker_url = stack.enter_context(embedded.running(settings, slots))
            settings = settings.model_copy(update={"broker_url": broker_url})
        service = connect(settings)
        stack.callback(service.database.close)
        app = create_app(service, accounts=accounts)
        shown = f"[{host}]" if ":" in host else host
        print(f"ibex-dse is at http://{shown}:{listener.getsockname()[1]}  (Ctrl-C stops it)", flush=True)
        if not is_loopback(host) and "FORWARDED_ALLOW_IPS" not in os.environ:  # which names a proxy
            print(_IN_THE_CLEAR, file=sys.stderr)
        if accounts and not users.any_exist(service.database):
            print("Nobody can log in yet. Run: ibex-dse user add NAME --role admin", file=sys.stderr)
        config = uvicorn.Config(
            app, log_config=None, access_log=False, server_header=False, timeout_graceful_shutdown=5
        )
        uvicorn.Server(config).run([listener])


def needs_accounts(settings: ServiceSettings, host: str) -> bool:
    if settings.accounts is None:
        return not (is_loopback(host) and settings.embedded and not settings.database_url)
    if not settings.accounts and not is_loopback(host):
        raise ServiceError(f"Serving on {host} requires accounts; unset IBEX_DSE_ACCOUNTS.")
    return settings.accounts


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ServiceError(f"Port {port} is in use. Choose another with --port.") from error
        raise ServiceError(f"Cannot listen on {host}:{port}: {error.strerror}.") from error
    # Connections inherit it; without it a reply on a kept connection waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
