"""A worker from start to stop: its slots, its Celery consumer, and the things that it does now and then."""

import logging
import threading
from collections.abc import Callable

from sqlalchemy.exc import DBAPIError

from ibex_dse.flow.sandbox import sandbox_problem
from ibex_dse.service import cache, housekeeping
from ibex_dse.service.errors import ConflictError
from ibex_dse.service.queue import claims, wake, workers
from ibex_dse.service.service import Service
from ibex_dse.service.studies import search_turns, suggestion_turns
from ibex_dse.worker.slots import Slots

_HEARTBEAT_SECONDS = 4
_CANCEL_SECONDS = 1
_CATCH_UP_SECONDS = 1
_SEARCH_SECONDS = 0.5
_RESCUE_SECONDS = 5
_ROOM_SECONDS = 2
_SANDBOX_SECONDS = 10
_PRUNE_SECONDS = 60
_WALK_CACHE_SECONDS = 3600

_log = logging.getLogger("ibex_dse.worker")


class Worker:
    def __init__(self, service: Service, name: str, slots: int, memory_bytes: int) -> None:
        self._service = service
        self._name = name
        self._count = slots
        self._slots = Slots(service, memory_bytes)
        self._sandbox_problem = sandbox_problem()
        if self._sandbox_problem:
            _log.warning("uploads cannot be confined: %s", self._sandbox_problem)
        self._id = workers.register(
            service.database,
            name,
            slots=slots,
            memory_bytes=memory_bytes,
            tools=self._slots.tools,
            sandbox_problem=self._sandbox_problem,
        )
        self._stopping = threading.Event()
        self._beats = 0
        self._beat_seconds = min(_HEARTBEAT_SECONDS, service.settings.stale_seconds / 4)

    def run(self) -> None:
        """Returns by KeyboardInterrupt, after handing its steps back."""
        _log.info(
            "ready", extra={"worker": self._name, "slots": self._count, "kinds": list(self._slots.tools)}
        )
        try:
            self._slots.start(self._id, self._count)
            threading.Thread(target=self._consume, name="celery", daemon=True).start()
            self._every(self._beat_seconds, self._beat)
            self._every(self._service.settings.wake_seconds, self._slots.wake)
            self._every(_CANCEL_SECONDS, self._slots.stop_unclaimed)
            self._every(_CATCH_UP_SECONDS, self._catch_up, if_leading=True)
            self._every(_SEARCH_SECONDS, self._search_on, if_leading=True)
            self._every(_RESCUE_SECONDS, lambda: housekeeping.rescue_stranded(self._service), if_leading=True)
            self._every(_PRUNE_SECONDS, lambda: cache.prune_if_over(self._service), if_leading=True)
            self._every(_WALK_CACHE_SECONDS, self._walk_cache, if_leading=True)
            self._every(_ROOM_SECONDS, lambda: housekeeping.make_room(self._service), if_leading=True)
            self._every(_SANDBOX_SECONDS, self._try_sandbox_again)
            self._stopping.wait()
            raise ConflictError(f"Another worker has taken the name {self._name}.")
        finally:
            self._stopping.set()
            self._slots.stop()
            workers.sign_off(self._service.database, self._id)

    def _consume(self) -> None:
        app = wake.celery_app(self._service.settings.broker_url or "")

        @app.task(name=wake.TASK, shared=False)
        def look_for_work() -> None:
            self._slots.wake()

        app.set_current()
        app.conf.task_default_queue = wake.queue_of(self._id)
        quiet = {"without_heartbeat": True, "without_mingle": True, "without_gossip": True}
        app.WorkController(hostname=self._name, pool_cls="solo", concurrency=1, **quiet).start()

    def _beat(self) -> None:
        beats, self._beats = self._beats, 0
        if not workers.beat(self._service.database, self._id, self._slots.tokens(), self._slots.tools):
            self._stopping.set()
        self._beats = beats + 1
        # After an outage of the database every claim looks stale; the others need time to renew theirs.
        if self._beats > 3:
            claims.requeue_stale(self._service.database, self._service.settings.stale_seconds)

    def _catch_up(self) -> None:
        while housekeeping.catch_up(self._service) and not self._stopping.is_set():
            self._slots.wake()

    def _search_on(self) -> None:
        if suggestion_turns.advance_all(self._service):
            self._slots.wake()
        while search_turns.advance_all(self._service) and not self._stopping.is_set():
            self._slots.wake()

    def _walk_cache(self) -> None:
        """Also counts what the database does not know of, such as the steps of `run`."""
        cache.prune(self._service, self._service.settings.cache_size)

    def _try_sandbox_again(self) -> None:
        if self._sandbox_problem and (problem := sandbox_problem()) != self._sandbox_problem:
            workers.set_sandbox_problem(self._service.database, self._id, problem)
            self._sandbox_problem = problem

    def _every(self, seconds: float, chore: Callable[[], object], *, if_leading: bool = False) -> None:
        def repeat() -> None:
            pause = 0.0
            while not self._stopping.wait(pause):
                pause = min(seconds, _PRUNE_SECONDS)  # until it has been done: the lead may pass to us
                try:
                    if not if_leading or housekeeping.leads(self._service, self._id):
                        chore()
                        pause = seconds
                except DBAPIError as error:
                    _log.warning("the database failed: %s", error.orig)
                except Exception:
                    _log.exception("a chore broke")

        threading.Thread(target=repeat, daemon=True).start()
