"""Give uploads owners, and record whether a worker can confine them"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_BIG = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("workers", sa.Column("sandbox_problem", sa.Text(), nullable=True))
    op.create_table(
        "uploads",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("owner_id", _BIG, nullable=True),
        sa.Column("shared", sa.Boolean(), nullable=False),
        sa.Column("disk_bytes", _BIG, nullable=False),
        sa.ForeignKeyConstraint(["owner_id"], ["users.id"], name="fk_uploads_owner_id"),
        sa.PrimaryKeyConstraint("name", name="pk_uploads"),
    )
    op.create_table(
        "study_uploads",
        sa.Column("study_id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["study_id"], ["studies.id"], name="fk_study_uploads_study_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("study_id", "name", "version", name="pk_study_uploads"),
    )
    op.create_index("ix_study_uploads_name", "study_uploads", ["name"])
