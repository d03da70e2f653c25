"""Deletes rows whose `keep_until` has passed."""

from sqlalchemy import MetaData, Table

from frontdesk_messaging.database import Database

PRUNE_SECONDS = 30
_BATCH = 5000


async def prune(database: Database, metadata: MetaData) -> None:
    """A table marked `append_only` is left to a role that is allowed to delete from it."""
    for table in metadata.tables.values():
        if "keep_until" in table.columns and not table.info.get("append_only"):
            await prune_table(database, table)


async def prune_table(database: Database, table: Table) -> None:
    expired = f"FROM {table.fullname} WHERE keep_until < now()"
    delete = f"DELETE {expired} AND ctid = ANY(ARRAY(SELECT ctid {expired} LIMIT {_BATCH}))"
    while len(await database.fetch(f"{delete} RETURNING 1")) == _BATCH:
        pass
