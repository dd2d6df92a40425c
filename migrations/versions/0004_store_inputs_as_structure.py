"""Store each point with one field for each axis, its inputs as structure, and the severity of its flags

No measured value changes. The digest goes, since it tied a point's identity to the order of its fields.
"""

import json
import re
import zlib
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_ROWS_AT_ONCE = 500

_POINTS = sa.table(
    "points",
    sa.column("id", sa.BigInteger()),
    sa.column("definition", sa.Text()),
    sa.column("report", sa.LargeBinary()),
    sa.column("summary", sa.Text()),
)

_SEVERITIES = {"timing-not-met": "error", "extension-unused": "notice", "timing-constant": "passed"}
_TITLES = {
    "timing-not-met": "Clock not met",
    "timing-constant": "Constant cycles",
    "timing-varies": "Cycles vary",
    "extension-unused": "Unused extension",
    "self-checked": "Self-checked",
    "not-for-fpga": "Not for FPGA",
}
_SELF_CHECKED = {
    "code": "self-checked",
    "message": "The program checks its own result; no reference model does",
}


def upgrade() -> None:
    connection, last = op.get_bind(), -1
    batch = sa.select(_POINTS).order_by(_POINTS.c.id).limit(_ROWS_AT_ONCE)
    rewrite = sa.update(_POINTS).where(_POINTS.c.id == sa.bindparam("point_id"))
    while rows := connection.execute(batch.where(_POINTS.c.id > last)).all():
        connection.execute(rewrite, [_rewritten(*row) for row in rows])
        last = rows[-1].id
    op.drop_column("points", "digest")


def _rewritten(point_id: int, definition: str, report: bytes | None, summary: str | None) -> dict[str, Any]:
    point = _point(json.loads(definition))
    workload = {name: point[name] for name in ("workload_preset", "workload_variant")}
    if report is not None:
        reported = json.loads(zlib.decompress(report))
        reported |= workload | {"measure": point["measure"], "flags": _flags(reported)}
        report = zlib.compress(_json(reported).encode(), 3)
    if summary is not None:
        row = json.loads(summary)
        row["inputs"] |= workload | {"measure": " ".join(point["measure"])}
        row |= {name: point[name] for name in ("extensions", "parameters", "options")}
        summary = _json(row | {"flags": _flags(row)})
    return {"point_id": point_id, "definition": _json(point), "report": report, "summary": summary}


def _point(old: dict[str, Any]) -> dict[str, Any]:
    core, data, label = old["core"], old["workload"], old.pop("workload_label")
    first, _, rest = label.partition(", ")
    preset = first if first in ("zigbee", "ipv6") else None
    has_lengths = preset or re.fullmatch(r"\d+ B( \+ \d+ B AD)?|default", first)
    return old | {
        "core": core["preset"],
        "extensions": core["extensions"],
        "parameters": core["overrides"],
        "workload": label,
        "workload_preset": preset,
        "workload_variant": rest if has_lengths else label,
        "alignment": data.pop("alignment"),
        "data": data,
    }


def _flags(reported: dict[str, Any]) -> list[dict[str, str]]:
    """Schema 0003 has no flag for a self-checked point."""
    flags = list(reported["flags"])
    if reported["verification"] == "self-checked":
        flags.append(_SELF_CHECKED)
    return [
        {
            **flag,
            "title": _TITLES.get(flag["code"], flag["code"].replace("-", " ").capitalize()),
            "severity": _SEVERITIES.get(flag["code"], "warning"),
        }
        for flag in flags
    ]


def _json(value: dict[str, Any]) -> str:
    return json.dumps(value, separators=(",", ":"))
