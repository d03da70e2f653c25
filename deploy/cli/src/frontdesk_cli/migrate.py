"""`frontdesk migrate`: bring the database and the topics up to date. Safe to repeat."""

import asyncio
import os
from pathlib import Path

from frontdesk_cli.failure import Failure
from frontdesk_cli.home import Home
from frontdesk_cli.services import ADMIN_DATABASE_URL, ROLES


def run(*, only: str | None) -> int:
    Home.locate().adopt()
    if only != "topics":
        migrate_database()
    if only != "database":
        migrate_topics()
    return 0


def migrate_database() -> None:
    from frontdesk_cli.schema.database import migrate, transact

    url = required(ADMIN_DATABASE_URL)
    passwords = {role: required(role.password_variable) for role in ROLES}
    upgraded = asyncio.run(transact(url, lambda connection: migrate(connection, passwords)))
    print(f"Migrated {', '.join(upgraded)}." if upgraded else "The schemas are up to date.")


def migrate_topics() -> None:
    from frontdesk_cli.schema.topics import create_topics
    from frontdesk_service.settings import KafkaSettings
    from frontdesk_service.tenants import load_config

    settings = KafkaSettings(kafka=required("FRONTDESK_KAFKA"))
    config = load_config(Path(required("FRONTDESK_CONFIG")))
    created = asyncio.run(create_topics(settings, config.tenants))
    print(f"Created topics {', '.join(created)}." if created else "The topics are up to date.")


def required(variable: str) -> str:
    if value := os.environ.get(variable):
        return value
    raise Failure(f"{variable} is not set")
