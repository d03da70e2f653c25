"""Initial"""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "parked",
        sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("outbox", sa.String(), nullable=False),
        sa.Column("id", sa.BigInteger(), nullable=False),
        sa.Column("topic", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("headers", sa.String(), nullable=False),
        sa.Column("payload", sa.LargeBinary(), nullable=False),
        sa.Column("error", sa.String(), nullable=False),
        sa.Column("parked_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("outbox", "id"),
        schema="relay",
    )
    op.create_index(
        "parked_keep_until",
        "parked",
        ["keep_until"],
        unique=False,
        schema="relay",
        postgresql_using="brin",
    )
