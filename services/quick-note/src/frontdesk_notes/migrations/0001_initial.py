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
        schema="notes",
    )
    op.create_index(
        "inbox_keep_until",
        "inbox",
        ["keep_until"],
        unique=False,
        schema="notes",
        postgresql_using="brin",
    )
    op.create_table(
        "notes",
        sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("user_key", sa.String(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("note_id", sa.String(), nullable=False),
        sa.Column("is_open", sa.Boolean(), nullable=False),
        sa.Column("due", sa.DateTime(timezone=True), nullable=True),
        sa.Column("repeats", sa.Boolean(), nullable=False),
        sa.Column("folded_title", sa.String(), nullable=False),
        sa.Column("written_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("written_in", sa.String(), nullable=False),
        sa.Column("reminded_for", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("note_id"),
        schema="notes",
    )
    op.create_index(
        "latest_reminders",
        "notes",
        ["user_key", "reminded_for"],
        unique=False,
        schema="notes",
        postgresql_where=sa.text("reminded_for IS NOT NULL"),
    )
    op.create_index(
        "latest_writes", "notes", ["user_key", "written_at"], unique=False, schema="notes"
    )
    op.create_index(
        "notes_keep_until",
        "notes",
        ["keep_until"],
        unique=False,
        schema="notes",
        postgresql_using="brin",
    )
    op.create_index(
        "open_notes",
        "notes",
        ["user_key", "due"],
        unique=False,
        schema="notes",
        postgresql_where=sa.text("is_open"),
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
        schema="notes",
    )
    op.create_index(
        "outbox_ready",
        "outbox",
        ["id"],
        unique=False,
        schema="notes",
        postgresql_where=sa.text("due_at IS NULL"),
    )
    op.create_index(
        "outbox_timers",
        "outbox",
        ["due_at"],
        unique=False,
        schema="notes",
        postgresql_where=sa.text("due_at IS NOT NULL"),
    )
    op.create_table(
        "threads",
        sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("user_key", sa.String(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("conversation_id", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("conversation_id"),
        schema="notes",
    )
    op.create_index(
        "threads_keep_until",
        "threads",
        ["keep_until"],
        unique=False,
        schema="notes",
        postgresql_using="brin",
    )
