"""The application: routes, guards, documentation and the dashboard."""

from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline
from starlette.middleware.gzip import GZipMiddleware

from ibex_dse import assets
from ibex_dse.api import errors
from ibex_dse.api.context import PREFIX
from ibex_dse.api.dashboard import Dashboard
from ibex_dse.api.guard import Guard
from ibex_dse.api.routes import accounts as account_routes
from ibex_dse.api.routes import (
    catalog,
    comparing,
    exports,
    files,
    layout,
    points,
    queue,
    reproduction,
    searches,
    studies,
    suggestions,
    technologies,
    uploads,
)
from ibex_dse.api.study_body import add_study_schema
from ibex_dse.catalog.uploads.files import MAX_BYTES
from ibex_dse.service.service import Service
from ibex_dse.service.studies.reproduction import MAX_ARCHIVE_BYTES

_DESCRIPTION = """\
Submit a study to `/studies`, ask for it until its `status` is `done`, then read its `/points` or
`/export.csv`. Where the server has accounts, send `Authorization: Bearer TOKEN`.
"""


def create_api() -> FastAPI:
    """The routes alone, which is all that the schema needs."""
    app: FastAPI = FastAPIOffline(
        title="ibex-dse",
        version=version("ibex-dse"),
        description=_DESCRIPTION,
        openapi_url=f"{PREFIX}/openapi.json",
        docs_url=f"{PREFIX}/docs",
        static_url=f"{PREFIX}/docs-files",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
    )
    errors.install(app)
    for module in (
        files,
        studies,
        comparing,
        searches,
        suggestions,
        exports,
        reproduction,
        layout,
        points,
        catalog,
        technologies,
        uploads,
        queue,
        account_routes,
    ):
        app.include_router(module.router, prefix=PREFIX, responses=errors.DOCUMENTED)
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        return app.openapi_schema or add_study_schema(generate())

    app.openapi = openapi  # type: ignore[method-assign]
    return app


def create_app(service: Service, *, accounts: bool) -> FastAPI:
    app = create_api()
    app.state.service, app.state.accounts = service, accounts
    # Where monitors look unless told otherwise.
    app.get("/health", include_in_schema=False)(queue.get_health)
    app.get("/metrics", include_in_schema=False)(queue.get_metrics)
    app.router.default = Dashboard(assets.asset("frontend/dist"))
    app.add_middleware(GZipMiddleware, compresslevel=1)
    app.add_middleware(
        Guard,
        accounts=accounts,
        body_bytes=service.settings.max_body_size,
        uploads={
            f"{PREFIX}/technologies": service.settings.max_upload_size,
            f"{PREFIX}/studies/import": MAX_ARCHIVE_BYTES,
            f"{PREFIX}/uploads": MAX_BYTES + 2**20,  # with room for the files' headers
        },
    )
    return app
