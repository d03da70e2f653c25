"""Keep published rows"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for name in ("unhandled", "public_events"):
        op.create_table(
            name,
            sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
            sa.Column("outbox", sa.String(), nullable=False),
            sa.Column("id", sa.BigInteger(), nullable=False),
            sa.Column("topic", sa.String(), nullable=False),
            sa.Column("key", sa.String(), nullable=False),
            sa.Column("headers", sa.String(), nullable=False),
            sa.Column("payload", sa.LargeBinary(), nullable=False),
            sa.Column("sent_at", sa.DateTime(timezone=True), nullable=False),
            sa.PrimaryKeyConstraint("outbox", "id"),
            schema="relay",
        )
        op.create_index(f"{name}_by_topic", name, ["topic", "sent_at", "id"], schema="relay")
        op.create_index(
            f"{name}_keep_until", name, ["keep_until"], schema="relay", postgresql_using="brin"
        )
