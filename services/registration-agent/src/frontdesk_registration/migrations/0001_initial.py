"""Initial"""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "dialogues",
        sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("user_key", sa.String(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("conversation_id", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("conversation_id"),
        schema="registration",
    )
    op.create_index(
        "dialogues_keep_until",
        "dialogues",
        ["keep_until"],
        unique=False,
        schema="registration",
        postgresql_using="brin",
    )
    op.create_table(
        "inbox",
        sa.Column("event_id", sa.Text(), nullable=False),
        sa.Column("attempt", sa.BigInteger(), nullable=False),
        sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("event_id"),
        schema="registration",
    )
    op.create_index(
        "inbox_keep_until",
        "inbox",
        ["keep_until"],
        unique=False,
        schema="registration",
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
        schema="registration",
    )
    op.create_index(
        "outbox_ready",
        "outbox",
        ["id"],
        unique=False,
        schema="registration",
        postgresql_where=sa.text("due_at IS NULL"),
    )
    op.create_index(
        "outbox_timers",
        "outbox",
        ["due_at"],
        unique=False,
        schema="registration",
        postgresql_where=sa.text("due_at IS NOT NULL"),
    )
    op.create_table(
        "snapshots",
        sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("user_key", sa.String(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("snapshot_id", sa.String(), nullable=False),
        sa.Column("result_ref", sa.String(), nullable=False),
        sa.Column("result_version", sa.Integer(), nullable=False),
        sa.Column("result_type", sa.String(), nullable=False),
        sa.Column("tenant_id", sa.String(), nullable=False),
        sa.Column("project_id", sa.String(), nullable=False),
        sa.Column("conversation_id", sa.String(), nullable=False),
        sa.Column("task_id", sa.String(), nullable=False),
        sa.Column("patient_binding_id", sa.String(), nullable=True),
        sa.Column("source_tool_call_id", sa.String(), nullable=False),
        sa.Column("trace_id", sa.String(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("snapshot_id"),
        schema="registration",
    )
    op.create_index(
        "snapshots_keep_until",
        "snapshots",
        ["keep_until"],
        unique=False,
        schema="registration",
        postgresql_using="brin",
    )
    op.create_table(
        "tool_calls",
        sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("call_id", sa.String(), nullable=False),
        sa.Column("turn_id", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("call_id"),
        schema="registration",
    )
    op.create_index(
        op.f("ix_registration_tool_calls_turn_id"),
        "tool_calls",
        ["turn_id"],
        unique=False,
        schema="registration",
    )
    op.create_index(
        "tool_calls_keep_until",
        "tool_calls",
        ["keep_until"],
        unique=False,
        schema="registration",
        postgresql_using="brin",
    )
    op.create_table(
        "tool_queries",
        sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("call_id", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("call_id"),
        schema="registration",
    )
    op.create_index(
        "tool_queries_keep_until",
        "tool_queries",
        ["keep_until"],
        unique=False,
        schema="registration",
        postgresql_using="brin",
    )
