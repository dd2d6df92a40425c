"""Keep long given bytes once for each study, and changes that are carried out in batches

Stored points keep the bytes that they hold, which are read as before.
"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_BIG = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "given_bytes",
        sa.Column("study_id", sa.Text(), nullable=False),
        sa.Column("abridgement", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["study_id"], ["studies.id"], name="fk_given_bytes_study_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("study_id", "abridgement", name="pk_given_bytes"),
    )
    op.create_index("ix_given_bytes_abridgement", "given_bytes", ["abridgement"])
    op.create_table(
        "changes",
        sa.Column("id", _BIG, nullable=False),
        sa.Column("study_id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("paused_at", sa.Double(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["study_id"], ["studies.id"], name="fk_changes_study_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_changes"),
    )
    op.create_index("ix_changes_study_id", "changes", ["study_id"])
