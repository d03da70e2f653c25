"""Find commands by user"""

from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_index("commands_of_user", "commands", ["user_key"], schema="gateway")
