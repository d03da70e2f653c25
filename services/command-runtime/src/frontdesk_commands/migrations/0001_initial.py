"""Initial"""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "audit_log",
        sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("command_id", sa.String(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("audit_id", sa.String(), nullable=False),
        sa.Column("tenant", sa.String(), nullable=False),
        sa.Column("command_type", sa.String(), nullable=False),
        sa.Column("command_version", sa.Integer(), nullable=False),
        sa.Column("event_type", sa.String(), nullable=False),
        sa.Column("reason", sa.String(), nullable=True),
        sa.Column("actor_type", sa.String(), nullable=False),
        sa.Column("actor_id", sa.String(), nullable=True),
        sa.Column("request_digest", sa.String(), nullable=False),
        sa.Column("result_digest", sa.String(), nullable=True),
        sa.Column("tool_call_id", sa.String(), nullable=True),
        sa.Column("trace_id", sa.String(), nullable=False),
        sa.Column("occurred_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("command_id", "revision"),
        schema="commands",
        info={"append_only": True},
    )
    op.create_index(
        "audit_log_keep_until",
        "audit_log",
        ["keep_until"],
        unique=False,
        schema="commands",
        postgresql_using="brin",
    )
    op.create_table(
        "commands",
        sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("user_key", sa.String(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("command_id", sa.String(), nullable=False),
        sa.Column("tenant", sa.String(), nullable=False),
        sa.Column("unknown_since", sa.DateTime(timezone=True), nullable=True),
        sa.Column("ended_appointment", sa.String(), nullable=True),
        sa.Column("in_flight_for", sa.String(), nullable=True),
        sa.Column("booked_slot", sa.String(), nullable=True),
        sa.Column("appointment", sa.String(), nullable=True),
        sa.PrimaryKeyConstraint("command_id"),
        schema="commands",
        info={"label_at": ("summary", "patient")},
    )
    op.create_index(
        "bookings_by_appointment",
        "commands",
        ["appointment"],
        unique=False,
        schema="commands",
        postgresql_where=sa.text("appointment IS NOT NULL"),
    )
    op.create_index(
        "bookings_by_slot",
        "commands",
        ["booked_slot"],
        unique=False,
        schema="commands",
        postgresql_where=sa.text("booked_slot IS NOT NULL"),
    )
    op.create_index(
        "commands_keep_until",
        "commands",
        ["keep_until"],
        unique=False,
        schema="commands",
        postgresql_using="brin",
    )
    op.create_index(
        "ended_appointments",
        "commands",
        ["ended_appointment"],
        unique=False,
        schema="commands",
        postgresql_where=sa.text("ended_appointment IS NOT NULL"),
    )
    op.create_index(
        "one_booking_in_flight",
        "commands",
        ["in_flight_for"],
        unique=True,
        schema="commands",
        postgresql_where=sa.text("in_flight_for IS NOT NULL"),
    )
    op.create_index(
        "unknown_outcomes",
        "commands",
        ["unknown_since"],
        unique=False,
        schema="commands",
        postgresql_where=sa.text("unknown_since IS NOT NULL"),
    )
    op.create_table(
        "inbox",
        sa.Column("event_id", sa.Text(), nullable=False),
        sa.Column("attempt", sa.BigInteger(), nullable=False),
        sa.Column("keep_until", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("event_id"),
        schema="commands",
    )
    op.create_index(
        "inbox_keep_until",
        "inbox",
        ["keep_until"],
        unique=False,
        schema="commands",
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
        schema="commands",
    )
    op.create_index(
        "outbox_ready",
        "outbox",
        ["id"],
        unique=False,
        schema="commands",
        postgresql_where=sa.text("due_at IS NULL"),
    )
    op.create_index(
        "outbox_timers",
        "outbox",
        ["due_at"],
        unique=False,
        schema="commands",
        postgresql_where=sa.text("due_at IS NOT NULL"),
    )
