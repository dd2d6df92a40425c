"""The built dashboard. Its router owns every path outside the API."""

from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

# Nothing loads from elsewhere, and markup that reached the page could run no script.
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "font-src 'self' data:; object-src 'none'; base-uri 'self'; frame-ancestors 'none'"
)


class Dashboard(StaticFiles):
    def __init__(self, folder: Path) -> None:
        super().__init__(directory=folder, check_dir=False)
        self._page = folder / "index.html"

    async def check_config(self) -> None:
        """The API works without a built dashboard."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        if path.partition("/")[0] == "api":
            raise HTTPException(404, "There is no such route. /api/v1/docs lists them all.")
        try:
            response = await super().get_response(path, scope)
        except HTTPException:
            if path.startswith("assets/") or scope["method"] not in ("GET", "HEAD"):
                raise
            if not self._page.is_file():
                return PlainTextResponse("The dashboard is not built. Run `make setup`.", 503)
            response = FileResponse(self._page)
        named_by_content = path.startswith("assets/")
        response.headers["Cache-Control"] = "max-age=31536000, immutable" if named_by_content else "no-cache"
        response.headers["Content-Security-Policy"] = _POLICY
        return response
