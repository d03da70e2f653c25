"""Where an operator's command finds the servers: the environment, then the local stack."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from frontdesk_cli.failure import Failure
from frontdesk_cli.home import Home
from frontdesk_cli.services import ADMIN_DATABASE_URL
from frontdesk_messaging.database import Database, DatabaseUnavailable
from frontdesk_service.settings import KafkaSettings
from frontdesk_service.tenants import Config, Tenant, load_config


def required(variable: str) -> str:
    Home.locate().adopt()
    if value := os.environ.get(variable):
        return value
    raise Failure(f"{variable} is not set; set it, or run `frontdesk up`")


def kafka_settings() -> KafkaSettings:
    return KafkaSettings(kafka=required("FRONTDESK_KAFKA"))


def configuration() -> Config:
    return load_config(Path(required("FRONTDESK_CONFIG")))


def tenant_named(name: str) -> Tenant:
    tenants = configuration().tenants
    if name not in tenants:
        raise Failure(f"there is no tenant {name!r}; there are {', '.join(tenants)}")
    return tenants[name]


@asynccontextmanager
async def admin_database() -> AsyncIterator[Database]:
    database = await Database.connect(required(ADMIN_DATABASE_URL), patience=None)
    try:
        yield database
    except DatabaseUnavailable as outage:
        raise Failure(f"cannot use the database ({outage})") from None
    finally:
        database.close()
