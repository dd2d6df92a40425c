"""Telling workers, through Celery, that there may be work. A lost message costs only a few seconds."""

import logging
import threading

from celery import Celery

from ibex_dse.db.engine import Database
from ibex_dse.service.queue import workers

TASK = "ibex_dse.wake"

_log = logging.getLogger(__name__)


def celery_app(broker_url: str) -> Celery:
    app = Celery("ibex_dse", broker=broker_url, set_as_current=False)
    app.conf.update(
        accept_content=["json"],
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_transport_options={"socket_connect_timeout": 5},
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_hijack_root_logger=False,
    )
    return app


def queue_of(worker_id: str) -> str:
    """A queue for each, because a shared message could go to a worker that lacks the tools."""
    return f"ibex-dse.{worker_id}"


class Waker:
    """Sends from a thread of its own, so that a broker that is down holds up nothing."""

    def __init__(self, database: Database, broker_url: str) -> None:
        self._database = database
        self._app = celery_app(broker_url)
        self._wanted = threading.Event()
        threading.Thread(target=self._send_forever, name="waker", daemon=True).start()

    def wake(self) -> None:
        """Call it after the commit."""
        self._wanted.set()

    def reachable(self) -> bool:
        try:
            with self._app.connection_for_write() as connection:
                connection.ensure_connection(max_retries=0, timeout=2)
        except Exception:
            return False
        return True

    def _send_forever(self) -> None:
        while self._wanted.wait():
            self._wanted.clear()
            try:
                for worker_id in workers.with_free_slots(self._database):
                    self._app.send_task(TASK, queue=queue_of(worker_id))
            except Exception as error:
                _log.warning("could not wake the workers, which will find the work by themselves: %s", error)
