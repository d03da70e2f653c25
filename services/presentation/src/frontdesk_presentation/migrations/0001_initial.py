"""Initial"""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "inbox",
        sa.Column("event_id", sa.Text(), nullable=False),
        sa.Column("attempt", sa.BigInteger(), nullable=False),
        sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("event_id"),
        schema="presentation",
    )
    op.create_index(
        "inbox_keep_until",
        "inbox",
        ["keep_until"],
        unique=False,
        schema="presentation",
        postgresql_using="brin",
    )
    op.create_table(
        "outbox",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("topic", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("headers", sa.Text(), nullable=False),
        sa.Column("payload", sa.LargeBinary(), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("id"),
        schema="presentation",
    )
    op.create_index(
        "outbox_ready",
        "outbox",
        ["id"],
        unique=False,
        schema="presentation",
        postgresql_where=sa.text("due_at IS NULL"),
    )
    op.create_index(
        "outbox_timers",
        "outbox",
        ["due_at"],
        unique=False,
        schema="presentation",
        postgresql_where=sa.text("due_at IS NOT NULL"),
    )
