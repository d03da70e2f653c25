"""Initial"""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "chat_places",
        sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("user_key", sa.String(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("digest"),
        schema="gateway",
    )
    op.create_index(
        "chat_places_keep_until",
        "chat_places",
        ["keep_until"],
        unique=False,
        schema="gateway",
        postgresql_using="brin",
    )
    op.create_table(
        "chat_requests",
        sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("user_key", sa.String(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("digest"),
        schema="gateway",
    )
    op.create_index(
        "chat_requests_keep_until",
        "chat_requests",
        ["keep_until"],
        unique=False,
        schema="gateway",
        postgresql_using="brin",
    )
    op.create_table(
        "commands",
        sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("user_key", sa.String(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("command_id", sa.String(), nullable=False),
        sa.Column("queue", sa.String(), nullable=True),
        sa.PrimaryKeyConstraint("command_id"),
        schema="gateway",
        info={"label_at": ("command", "summary", "patient")},
    )
    op.create_index(
        "commands_keep_until",
        "commands",
        ["keep_until"],
        unique=False,
        schema="gateway",
        postgresql_using="brin",
    )
    op.create_index(
        "staff_queues",
        "commands",
        ["queue", "command_id"],
        unique=False,
        schema="gateway",
        postgresql_where=sa.text("queue IS NOT NULL"),
    )
    op.create_table(
        "conversations",
        sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("user_key", sa.String(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("conversation_id", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("conversation_id"),
        schema="gateway",
    )
    op.create_index(
        "conversations_keep_until",
        "conversations",
        ["keep_until"],
        unique=False,
        schema="gateway",
        postgresql_using="brin",
    )
    op.create_table(
        "entries",
        sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("user_key", sa.String(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("stream_id", sa.String(), nullable=False),
        sa.Column("last_event_id", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("stream_id", "last_event_id"),
        schema="gateway",
    )
    op.create_index(
        "entries_keep_until",
        "entries",
        ["keep_until"],
        unique=False,
        schema="gateway",
        postgresql_using="brin",
    )
    op.create_table(
        "inbox",
        sa.Column("event_id", sa.Text(), nullable=False),
        sa.Column("attempt", sa.BigInteger(), nullable=False),
        sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("event_id"),
        schema="gateway",
    )
    op.create_index(
        "inbox_keep_until",
        "inbox",
        ["keep_until"],
        unique=False,
        schema="gateway",
        postgresql_using="brin",
    )
    op.create_table(
        "keyed_turns",
        sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("user_key", sa.String(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("turn_id", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("turn_id"),
        schema="gateway",
    )
    op.create_index(
        "keyed_turns_keep_until",
        "keyed_turns",
        ["keep_until"],
        unique=False,
        schema="gateway",
        postgresql_using="brin",
    )
    op.create_table(
        "notes",
        sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("user_key", sa.String(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("note_id", sa.String(), nullable=False),
        sa.Column("position", sa.String(), nullable=True),
        sa.PrimaryKeyConstraint("note_id"),
        schema="gateway",
    )
    op.create_index(
        "notes_keep_until",
        "notes",
        ["keep_until"],
        unique=False,
        schema="gateway",
        postgresql_using="brin",
    )
    op.create_index(
        "open_notes",
        "notes",
        ["user_key", "position"],
        unique=False,
        schema="gateway",
        postgresql_where=sa.text("position IS NOT NULL"),
    )
    op.create_table(
        "noticeboards",
        sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("user_key", sa.String(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("stream_id", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("stream_id"),
        schema="gateway",
    )
    op.create_index(
        "noticeboards_keep_until",
        "noticeboards",
        ["keep_until"],
        unique=False,
        schema="gateway",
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
        schema="gateway",
    )
    op.create_index(
        "outbox_ready",
        "outbox",
        ["id"],
        unique=False,
        schema="gateway",
        postgresql_where=sa.text("due_at IS NULL"),
    )
    op.create_index(
        "outbox_timers",
        "outbox",
        ["due_at"],
        unique=False,
        schema="gateway",
        postgresql_where=sa.text("due_at IS NOT NULL"),
    )
