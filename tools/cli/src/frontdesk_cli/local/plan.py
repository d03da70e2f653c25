"""Works out the programs of one stack. Its settings are gathered in this process's environment."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from frontdesk_cli.home import Home, set_defaults
from frontdesk_cli.local.environment import (
    GENERATED,
    KAFKA_PASSWORD,
    POSTGRES_PASSWORD,
    REDIS_PASSWORD,
    service_environment,
)
from frontdesk_cli.local.ports import (
    LOOPBACK,
    METRICS_PORT,
    Ports,
    http_url,
    metrics_name,
    reachable,
)
from frontdesk_cli.local.processes import Program
from frontdesk_cli.local.servers import kafka, postgres, redis
from frontdesk_events.registry import ADMIN_DATABASE_URL, GATEWAY, SANDBOX, Service
from frontdesk_service.tenants import Config

# -P keeps a stray module in the current folder from standing in for one of ours.
PYTHON = [sys.executable, "-P", "-m"]
FRONTDESK = [*PYTHON, "frontdesk_cli"]

# Setting one of these names an existing server, which is then not started here.
ADDRESSES = {
    "postgres": ADMIN_DATABASE_URL,
    "kafka": "FRONTDESK_KAFKA",
    "redis": "FRONTDESK_REDIS_URL",
    SANDBOX.name: "FRONTDESK_HOSPITAL_URL",
}


@dataclass(frozen=True)
class Planner:
    home: Home
    ports: Ports
    gateway_host: str
    existing: frozenset[str]
    # None when an existing Kafka is used.
    cluster: kafka.Cluster | None

    def set_addresses(self) -> None:
        secrets = self.home.secrets(GENERATED)
        if self.cluster is None:
            # The local broker's password must not be offered to another.
            del secrets[KAFKA_PASSWORD]
        else:
            os.environ["FRONTDESK_KAFKA_SASL_MECHANISM"] = kafka.MECHANISM
            os.environ["FRONTDESK_KAFKA_USERNAME"] = kafka.USERNAME
            os.environ["FRONTDESK_KAFKA_REPLICATION"] = str(self.cluster.brokers)
            brokers = (f"{LOOPBACK}:{self.ports.get(name)}" for name in self.cluster.names)
            os.environ["FRONTDESK_KAFKA"] = ",".join(brokers)
        set_defaults(secrets)
        port, environment = self.ports.get, os.environ
        gateway = http_url(reachable(self.gateway_host), port(GATEWAY.name, self.gateway_host))
        environment["FRONTDESK_GATEWAY_URL"] = gateway
        set_defaults(
            {
                ADMIN_DATABASE_URL: postgres.url(port("postgres"), environment[POSTGRES_PASSWORD]),
                "FRONTDESK_REDIS_URL": redis.url(port("redis"), environment[REDIS_PASSWORD]),
                "FRONTDESK_HOSPITAL_URL": http_url(LOOPBACK, port(SANDBOX.name)),
            }
        )

    def servers(self) -> list[Program]:
        """Installed one at a time, so that progress can be read, and set up side by side."""
        folder, port = self.home.folder, self.ports.get
        with ThreadPoolExecutor() as pool:
            prepared = []
            if "postgres" not in self.existing:
                place = folder("postgres"), port("postgres"), os.environ[POSTGRES_PASSWORD]
                prepared.append(pool.submit(postgres.prepare, postgres.install(), *place))
            if "redis" not in self.existing:
                place = folder("redis"), port("redis"), os.environ[REDIS_PASSWORD]
                prepared.append(pool.submit(redis.prepare, redis.install(), *place))
            brokers = []
            if self.cluster:
                nodes = self.home, self.cluster, self.ports
                brokers = kafka.prepare(kafka.install(), *nodes, os.environ[KAFKA_PASSWORD])
            return [*(future.result() for future in prepared), *brokers]

    def migrations(self) -> list[Program]:
        brokers = list(self.cluster.names) if self.cluster else []
        return [
            Program(
                f"migrate-{part}",
                [*FRONTDESK, "migrate", "--only", part],
                dict(os.environ),
                after=servers,
                # A broker may come back with an empty folder.
                repeats=part == "topics",
                tier=1,
            )
            for part, servers in (("database", ["postgres"]), ("topics", brokers))
        ]

    def replicas(self, service: Service, count: int, config: Config) -> list[Program]:
        if service.name in self.existing:
            return []
        if service is SANDBOX:
            return [self._replica(service, service.name, config, ["migrate-database"], tier=1)]
        names = [service.name, *(f"{service.name}-{number}" for number in range(2, count + 1))]
        after = ["migrate-database", "migrate-topics", "redis"]
        return [self._replica(service, name, config, after, tier=2) for name in names]

    def _replica(
        self, service: Service, name: str, config: Config, after: list[str], tier: int
    ) -> Program:
        host = self.gateway_host if service.public else LOOPBACK
        port = self.ports.get(name, host)
        place = {"FRONTDESK_HOST": host, "FRONTDESK_PORT": str(port), "FRONTDESK_REPLICA": name}
        metrics_port = self.ports.get(metrics_name(name)) if service.public else None
        if metrics_port:
            place |= {"FRONTDESK_METRICS_HOST": LOOPBACK, METRICS_PORT: str(metrics_port)}
        if service is GATEWAY and SANDBOX.name not in self.existing:
            place["FRONTDESK_LOCAL_SANDBOX_URL"] = os.environ[ADDRESSES[SANDBOX.name]]
        return Program(
            name,
            [*FRONTDESK, "run", service.name],
            service_environment(service, os.environ, config) | place,
            protocol="http",
            host=reachable(host),
            port=port,
            metrics_port=metrics_port,
            after=after,
            tier=tier,
        )
