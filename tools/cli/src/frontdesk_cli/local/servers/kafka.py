"""Apache Kafka from its Maven artifacts: one or three KRaft nodes, sized for a small machine."""

import base64
import json
import sys
import uuid
from dataclasses import dataclass

from frontdesk_cli.failure import Failure
from frontdesk_cli.home import Home
from frontdesk_cli.local.downloads import cache_folder, installed
from frontdesk_cli.local.ports import LOOPBACK, Ports
from frontdesk_cli.local.processes import Program
from frontdesk_cli.local.servers import kafka_node
from frontdesk_cli.local.servers.java import fetch_jars, java_home

VERSION = "4.1.1"
ARTIFACTS = [
    f"org.apache.kafka:kafka_2.13:{VERSION}",
    "org.apache.logging.log4j:log4j-slf4j-impl:2.24.3",
]
MECHANISM, USERNAME = "PLAIN", "frontdesk"
NAMES = ("kafka", "kafka-2", "kafka-3")
ENVIRONMENT = {"LC_ALL": "C.UTF-8", "MALLOC_ARENA_MAX": "2"}

JVM_OPTIONS = [
    "-Xms48m",
    "-Xmx384m",
    "-XX:+UseSerialGC",
    # The optimising compiler would take a core from the services for the first minutes.
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-XX:+ExitOnOutOfMemoryError",
    "-Djava.net.preferIPv4Stack=true",
    "-Dlog4j2.configurationFile=log4j2.properties",
]

PROPERTIES = """\
process.roles=broker,controller
node.id={node}
listeners=SASL_PLAINTEXT://{host}:{port},CONTROLLER://{host}:{controller_port}
advertised.listeners=SASL_PLAINTEXT://{host}:{port},CONTROLLER://{host}:{controller_port}
controller.quorum.voters={voters}
controller.listener.names=CONTROLLER
listener.security.protocol.map=SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT
inter.broker.listener.name=SASL_PLAINTEXT
log.dirs=data
auto.create.topics.enable=false
min.insync.replicas={in_sync}
offsets.topic.replication.factor={brokers}
offsets.topic.num.partitions=1
transaction.state.log.replication.factor={brokers}
transaction.state.log.min.isr={in_sync}

# Both listeners ask for the password. A KRaft controller cannot use SCRAM.
sasl.enabled.mechanisms=PLAIN
sasl.mechanism.inter.broker.protocol=PLAIN
sasl.mechanism.controller.protocol=PLAIN
listener.name.sasl_plaintext.plain.sasl.jaas.config={login}
listener.name.controller.plain.sasl.jaas.config={login}

# Few threads, little memory, and no writing while idle.
num.network.threads=1
num.io.threads=2
background.threads=2
group.coordinator.threads=1
log.cleaner.dedupe.buffer.size=4194304
metadata.max.idle.interval.ms=0

# After a crash the broker waits out its old session, then checks each open segment.
broker.heartbeat.interval.ms=1000
broker.session.timeout.ms=3000
log.segment.bytes=67108864
offsets.topic.segment.bytes=8388608
group.initial.rebalance.delay.ms=0
group.min.session.timeout.ms=3000
"""

REPLICATED = """
# A dead leader is replaced once its session has ended, after a new controller if it was that too.
controller.quorum.fetch.timeout.ms=2000
controller.quorum.election.timeout.ms=1000
controller.quorum.election.backoff.max.ms=500
replica.fetch.backoff.ms=200
replica.lag.time.max.ms=5000
# The nodes stop together, so the last would wait for a controller that has gone.
controlled.shutdown.enable=false
"""

LOGGING = """\
appender.out.type=Console
appender.out.name=out
appender.out.layout.type=PatternLayout
appender.out.layout.pattern=%d %p %c{1} %m%n
rootLogger.level=WARN
rootLogger.appenderRef.out.ref=out
logger.server.name=kafka.server.KafkaRaftServer
logger.server.level=INFO
logger.logins.name=org.apache.kafka.common.network.Selector
logger.logins.level=INFO
"""


def install() -> list[str]:
    """The command that runs one of Kafka's classes."""
    java = java_home()
    folder = installed(
        cache_folder() / f"kafka-{VERSION}", lambda folder: fetch_jars(ARTIFACTS, java, folder)
    )
    return [str(java / "bin/java"), *JVM_OPTIONS, "-cp", str(folder / "jars/*")]


@dataclass(frozen=True)
class Cluster:
    """Kept outside the nodes' folders, so that a node that lost its own can join again."""

    id: str
    brokers: int

    @property
    def names(self) -> tuple[str, ...]:
        return NAMES[: self.brokers]


def choose_cluster(home: Home, brokers: int | None) -> Cluster:
    """Without a count, the home keeps its own. It can change only while Kafka holds no data."""
    new_id = base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")
    stored = home.read("kafka")
    cluster = Cluster(**stored) if stored else Cluster(new_id, 1)
    if brokers and brokers != cluster.brokers:
        if any(kafka_node.is_formatted(home.path / name) for name in cluster.names):
            folders = ", ".join(f"{name}/" for name in cluster.names)
            raise Failure(
                f"{home.path} was made with --brokers {cluster.brokers}; keep that, set "
                f"FRONTDESK_HOME to another folder, or delete {folders} in it"
            )
        cluster = Cluster(new_id, brokers)
    home.write("kafka", vars(cluster))
    return cluster


def prepare(
    java: list[str], home: Home, cluster: Cluster, ports: Ports, password: str
) -> list[Program]:
    nodes = dict(enumerate(cluster.names, 1))
    controllers = {node: ports.get(f"{name}-controller") for node, name in nodes.items()}
    template = PROPERTIES + (REPLICATED if cluster.brokers > 1 else "")
    programs = []
    for node, name in nodes.items():
        properties = template.format(
            host=LOOPBACK,
            node=node,
            port=ports.get(name),
            controller_port=controllers[node],
            voters=",".join(f"{each}@{LOOPBACK}:{port}" for each, port in controllers.items()),
            brokers=cluster.brokers,
            in_sync=min(cluster.brokers, 2),
            login=_login(password),
        )
        files = {kafka_node.PROPERTIES: properties, "log4j2.properties": LOGGING}
        arguments = [str(home.path / name), cluster.id, *java]
        programs.append(
            Program(
                name,
                [sys.executable, "-P", "-m", kafka_node.__name__, *arguments],
                ENVIRONMENT | {kafka_node.FILES: json.dumps(files)},
                protocol="kafka",
                port=ports.get(name),
            )
        )
    return programs


def _login(password: str) -> str:
    """The JAAS entry, escaped once for JAAS and once for the properties file, as JSON escapes."""
    quoted = json.dumps(password, ensure_ascii=False)
    entry = (
        "org.apache.kafka.common.security.plain.PlainLoginModule required "
        f'username="{USERNAME}" password={quoted} user_{USERNAME}={quoted};'
    )
    return json.dumps(entry)[1:-1]
