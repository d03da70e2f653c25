"""Where a process finds its servers and secrets: the environment, under FRONTDESK_."""

import logging
import os
import ssl
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

MIN_SECRET_LENGTH = 32
CA_FILE = "FRONTDESK_CA_FILE"

Loaded = TypeVar("Loaded", bound=BaseSettings)


class ConfigurationError(Exception):
    """Something an operator must fix. Its message names the cause and holds no secret."""


def secret(variable: str, *, min_length: int = MIN_SECRET_LENGTH) -> str:
    """A secret has no default, and is read only by the process that uses it."""
    value = os.environ.get(variable, "")
    if not value:
        raise ConfigurationError(f"{variable} is not set")
    if len(value) < min_length:
        raise ConfigurationError(f"{variable} must have at least {min_length} characters")
    return value


def _is_not_cleartext_warning(record: logging.LogRecord) -> bool:
    """aiokafka warns of a login without TLS at each connection, even one on loopback."""
    return "password in the clear" not in str(record.msg)


class KafkaSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="FRONTDESK_", hide_input_in_errors=True)

    kafka: str
    kafka_tls: bool = False
    kafka_ca_file: Path | None = None
    kafka_sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] | None = None
    kafka_username: str | None = None
    kafka_partitions: int = 2
    kafka_replication: int = 1

    def kafka_options(self) -> dict[str, Any]:
        """Connection arguments for any aiokafka client."""
        options: dict[str, Any] = {"bootstrap_servers": self.kafka.split(",")}
        protocol = "SSL" if self.kafka_tls else "PLAINTEXT"
        if self.kafka_tls:
            authority = self.kafka_ca_file or os.environ.get(CA_FILE) or None
            try:
                options["ssl_context"] = ssl.create_default_context(cafile=authority)
            except OSError as error:
                variable = "FRONTDESK_KAFKA_CA_FILE" if self.kafka_ca_file else CA_FILE
                raise ConfigurationError(f"{variable}: {error.strerror}") from None
        if self.kafka_sasl_mechanism:
            protocol = f"SASL_{protocol}"
            options["sasl_mechanism"] = self.kafka_sasl_mechanism
            options["sasl_plain_username"] = self.kafka_username
            options["sasl_plain_password"] = secret("FRONTDESK_KAFKA_PASSWORD", min_length=1)
            if all(server.startswith("127.0.0.1:") for server in options["bootstrap_servers"]):
                logging.getLogger("aiokafka.conn").addFilter(_is_not_cleartext_warning)
        return options | {"security_protocol": protocol}


class Settings(KafkaSettings):
    database_url: SecretStr
    redis_url: SecretStr
    config: Path
    host: str = "127.0.0.1"
    port: int
    # A stable, unique name lets a restarted replica take its partitions back at once.
    replica: str | None = None
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"
    # Only `frontdesk up` sets it. Tenants of the hospital at this address get a stand-in sign-in.
    local_sandbox_url: str | None = None


class MetricsSettings(BaseSettings):
    """Where a service that patients can reach gives its metrics and health details."""

    model_config = SettingsConfigDict(env_prefix="FRONTDESK_", env_ignore_empty=True)

    metrics_host: str = "127.0.0.1"
    metrics_port: int | None = Field(None, ge=1, le=65_535)


def load_settings() -> Settings:
    return _load(Settings)


def load_metrics_settings() -> MetricsSettings:
    return _load(MetricsSettings)


def _load(kind: type[Loaded]) -> Loaded:
    try:
        return kind()
    except ValidationError as error:
        problems = (f"FRONTDESK_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
        raise ConfigurationError("; ".join(problems)) from None
