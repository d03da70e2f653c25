"""Tenants and their settings, from one TOML file. Field bounds are the platform's limits."""

import os
import tomllib
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import (
    BaseModel,
    ConfigDict,
    DirectoryPath,
    Field,
    StringConstraints,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from frontdesk_events.base import Language
from frontdesk_events.identity import Scene
from frontdesk_service.settings import ConfigurationError

Name = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9-]{0,39}$")]
Variable = Annotated[str, StringConstraints(pattern=r"^[A-Z_][A-Z0-9_]*$")]
Host = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[A-Za-z0-9.-]+(:\d+)?$")]
Hour = Annotated[int, Field(ge=0, le=24)]
Url = Annotated[str, StringConstraints(pattern=r"^https?://[^\s/]+\S*$")]
Title = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=80, pattern=r"^[^\x00-\x1f]+$")
]
Colour = Annotated[str, StringConstraints(pattern=r"^#[0-9a-fA-F]{6}$")]
Telephone = Annotated[str, StringConstraints(pattern=r"^\+?[0-9(][0-9 ()-]{1,22}[0-9]$")]

_WITH_TELEPHONE = {"zh": "{desk}（电话 {telephone}）", "en": "{desk} (tel. {telephone})"}


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class SceneSection(Scene):
    model_config = ConfigDict(extra="forbid", loc_by_alias=False)


def _hospital_url() -> str:
    if url := os.environ.get("FRONTDESK_HOSPITAL_URL"):
        return url
    raise ConfigurationError("a tenant has no hospital.url, and FRONTDESK_HOSPITAL_URL is not set")


class Hospital(Section):
    adapter: Literal["http", "fhir"] = "http"
    url: Url = Field(default_factory=_hospital_url, validate_default=True)
    read_key_env: Variable = "FRONTDESK_HOSPITAL_READ_KEY"
    write_key_env: Variable = "FRONTDESK_HOSPITAL_WRITE_KEY"
    read_timeout_seconds: float = Field(3, gt=0, le=10)
    write_timeout_seconds: float = Field(5, gt=0, le=10)
    probe_seconds: int = Field(5, ge=1, le=3600, description="Between reads that test it.")
    payment_hosts: tuple[Host, ...] = Field((), description="Links elsewhere are never shown.")


class Engine(Section):
    kind: Literal["builtin", "openai", "fastgpt"] = "builtin"
    url: Url | None = None
    model: str | None = Field(None, description="The model's name, or FastGPT's app id.")
    key_env: Variable = "FRONTDESK_MODEL_KEY"
    extra_body: dict[str, Any] = {}
    route_timeout_seconds: float = Field(4, gt=0, le=5)
    timeout_seconds: float = Field(9, gt=0, le=9)
    concurrency: int = Field(256, ge=1, le=1024)

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.kind != "builtin" and not self.url:
            raise ValueError(f"the {self.kind} engine needs a url")
        if self.kind == "openai" and not self.model:
            raise ValueError("the openai engine needs a model")
        return self

    @classmethod
    def from_environment(cls) -> "Engine":
        """What `frontdesk up --model-url` sets, for tenants that name no engine."""
        if url := os.environ.get("FRONTDESK_MODEL_URL"):
            return cls(kind="openai", url=url, model=os.environ.get("FRONTDESK_MODEL"))
        return cls()


class Booking(Section):
    max_candidates: int = Field(10, ge=1, le=20)
    widen_days: int = Field(3, ge=0, le=14)
    widen_title: bool = True
    widen_campus: bool = True
    hold_seconds: int = Field(300, ge=1, le=900)
    result_seconds: int = Field(300, ge=1, le=1800)
    task_seconds: int = Field(1800, ge=1, le=86_400)
    approval_seconds: int = Field(14_400, ge=1, le=172_800)
    visit_reminder_seconds: int = Field(7200, ge=0, le=1_209_600)
    offer_hours: tuple[Hour, Hour] = Field((7, 22), description="When a waiting list gets offers.")
    offer_seconds: int | None = Field(None, ge=1, le=900)
    waitlist_entries: int = Field(3, ge=0, le=20, description="For one patient at a time.")
    waitlist_poll_seconds: int = Field(10, ge=1, le=600)
    waitlist_reads_per_second: int = Field(5, ge=1, le=1000)

    @property
    def offer_length(self) -> timedelta:
        """A notice takes longer to see than a summary, unless the tenant limits every hold."""
        limit = self.hold_seconds if "hold_seconds" in self.model_fields_set else 900
        return timedelta(seconds=self.offer_seconds or limit)

    def may_offer(self, local: datetime) -> bool:
        """Hours such as [22, 6] run over midnight, and equal ones are never."""
        first, end = self.offer_hours
        return first <= local.hour < end if first <= end else not end <= local.hour < first


class Calls(Section):
    wait_seconds: int = Field(300, ge=1, le=3600, description="For staff to take a call.")
    hold_seconds: int = Field(300, ge=1, le=3600, description="For the one who has it to write.")


class Partner(Section):
    key_envs: tuple[Variable, ...] = Field(min_length=1, description="Several while rotating.")
    projects: tuple[Name, ...] = ("default",)
    roles: tuple[Literal["patient", "staff", "ops"], ...] = ("patient",)
    sends_notices: bool = False
    notice_url: Url | None = Field(None, description="Where its users' notices are pushed.")
    notice_text: bool = Field(False, description="A push has the notice's words.")

    @field_validator("notice_url")
    @classmethod
    def _can_be_reached(cls, url: str | None) -> str | None:
        if url and not ((parts := urlsplit(url)).hostname and parts.port != 0):
            raise ValueError("it needs a host")
        return url


class Tenant(Section):
    name: dict[Language, Title] | None = Field(None, min_length=2)
    logo: Path | None = Field(None, description="A PNG, JPEG, WebP or SVG file.")
    colour: Colour | None = None
    telephone: Telephone | None = None
    sign_in_url: Url | None = Field(None, description="Where a kiosk sends a guest to sign in.")
    timezone: ZoneInfo = ZoneInfo("Asia/Shanghai")
    language: Language = "zh"
    staffed_desk: dict[Language, str] = Field(
        {"zh": "门诊大厅的人工服务台", "en": "the staffed desk in the outpatient lobby"},
        min_length=2,
    )
    reply_style: Literal["warm", "brief", "formal"] = "warm"
    chat_only: bool = False
    language_data: DirectoryPath | None = Field(None, description="Extends the dictionaries.")
    guide: Literal["sandbox"] | Path | None = Field(
        None, union_mode="left_to_right", description="A CSV or XLSX, or the made-up sample."
    )
    hidden_tools: dict[str, tuple[str, ...]] = Field(
        {}, description="By `*`, `project:NAME`, `agent:NAME` or `scene:NAME`."
    )
    hospital: Hospital = Field(default_factory=Hospital)
    engine: Engine = Field(default_factory=Engine.from_environment)
    booking: Booking = Booking()
    calls: Calls = Calls()
    scenes: dict[Name, SceneSection] = {
        "web": SceneSection(),
        "kiosk": SceneSection(layout="grid", idle_seconds=120),
        "text": SceneSection(cards=False),
        "voice": SceneSection(cards=False, voice=True, max_items=3),
    }
    partners: dict[Name, Partner] = Field(min_length=1)

    @field_validator("name", mode="before")
    @classmethod
    def _is_in_both_languages(cls, name: object) -> object:
        return {"zh": name, "en": name} if isinstance(name, str) else name

    @field_validator("guide", "logo")
    @classmethod
    def _is_beside_the_configuration(cls, file: object, info: ValidationInfo) -> object:
        return info.context / file if info.context and isinstance(file, Path) else file

    @property
    def help_desk(self) -> dict[Language, str]:
        """Where patients are sent: the staffed desk, with the telephone number if there is one."""
        if self.telephone is None:
            return self.staffed_desk
        return {
            language: _WITH_TELEPHONE[language].format(desk=desk, telephone=self.telephone)
            for language, desk in self.staffed_desk.items()
        }

    def language_folder(self, part: Literal["router", "registration", "guide"]) -> Path | None:
        folder = self.language_data and self.language_data / part
        return folder if folder and folder.is_dir() else None


class Limits(Section):
    """Per gateway replica."""

    turns_in_flight: int = Field(1000, ge=1)
    outbox_backlog: int = Field(10_000, ge=1)
    requests_per_user_minute: int = Field(1200, ge=1)
    turns_per_user: int = Field(64, ge=1)
    streams_per_user: int = Field(32, ge=1)
    streams: int = Field(10_000, ge=1)


class Config(Section):
    tenants: dict[Name, Tenant] = Field(min_length=1)
    limits: Limits = Limits()


def load_config(path: Path) -> Config:
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return Config.model_validate(settings, context=path.absolute().parent)
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise ConfigurationError(f"cannot read {path} as UTF-8 TOML: {error}") from None
    except ValidationError as error:
        raise ConfigurationError(f"{path}: {describe(error)}") from None


def describe(error: ValidationError) -> str:
    """Where and what, without the values, which may be private."""
    return "; ".join(
        f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}" for problem in error.errors()
    )
