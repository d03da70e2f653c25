"""One call to a model, in terms that every dialect shares."""

from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any, Literal, Protocol, Self, TypedDict

from pydantic import BaseModel

# Dropped before common servers close them, at five seconds, so that no call meets a closing one.
IDLE_CONNECTION_SECONDS = 2
MAX_ANSWER_CHARACTERS = 2000
MAX_REPLY_BYTES = 2 << 20
# A compressed reply could grow past that limit once it was counted.
UNCOMPRESSED = {"Accept-Encoding": "identity"}


class Cause(StrEnum):
    TIMEOUT = auto()
    UNREACHABLE = auto()
    KEY_REJECTED = auto()
    SERVER_ERROR = auto()
    CUT_OFF = auto()
    NONSENSE = auto()
    # With these, no call was made.
    BUSY = auto()
    RESTING = auto()
    NOT_ENABLED = auto()
    TURN_TOO_OLD = auto()


class ModelFailed(Exception):
    """The message is for operators. It never quotes a server, which may quote a patient."""

    def __init__(self, cause: Cause, detail: str) -> None:
        super().__init__(f"{cause}: {detail}")
        self.cause = cause

    @classmethod
    def of_status(cls, status: int) -> Self:
        cause = Cause.KEY_REJECTED if status in (401, 403) else Cause.SERVER_ERROR
        return cls(cause, f"the server answered HTTP {status}")

    @classmethod
    def of_connection(cls, error: BaseException) -> Self:
        while error.__cause__:
            error = error.__cause__
        return cls(Cause.UNREACHABLE, f"the connection failed ({type(error).__name__})")


async def capped(pieces: AsyncIterable[bytes]) -> AsyncIterator[bytes]:
    """A reply's bytes, thinking and framing included, until they pass the limit."""
    size = 0
    async for piece in pieces:
        size += len(piece)
        if size > MAX_REPLY_BYTES:
            raise ModelFailed(Cause.NONSENSE, f"the reply is over {MAX_REPLY_BYTES} bytes")
        yield piece


class Message(TypedDict):
    role: Literal["user", "assistant"]
    content: str


@dataclass(frozen=True, slots=True)
class Request:
    instructions: str
    messages: Sequence[Message]
    temperature: float = 0
    wants_json: bool = False
    tools: Sequence[Mapping[str, Any]] = ()
    """Each has a name, a description and parameters. A FastGPT app has its own copy."""
    ticket: str = field(default="", repr=False)
    """What lets a FastGPT app call those tools. It is no part of the model's context."""
    schema: Mapping[str, Any] | None = None
    """Of the JSON wanted, for a server that can enforce one."""
    purpose: str = ""
    max_characters: int = MAX_ANSWER_CHARACTERS


@dataclass(frozen=True, slots=True)
class ToolCall:
    name: str
    arguments: str
    """As the model wrote them, so not always JSON."""


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    tool_calls: tuple[ToolCall, ...] = ()


class Dialect(Protocol):
    def stream(self, request: Request) -> AsyncGenerator[str | ToolCall, None]:
        """Text as it comes, then whole tool calls. Raises `ModelFailed` unless it ends properly."""

    async def ping(self) -> int:
        """The HTTP status of a request that runs no model. Raises `ModelFailed` if it has none."""

    async def aclose(self) -> None: ...


class _Function(BaseModel):
    name: str | None = None
    arguments: str | None = None


class _ToolCallPart(BaseModel):
    index: int = 0
    function: _Function = _Function()


class _Delta(BaseModel):
    """Thinking comes in other fields, under several names, and so is never read."""

    content: str | None = None
    tool_calls: list[_ToolCallPart] | None = None


class _Choice(BaseModel):
    delta: _Delta = _Delta()
    finish_reason: str | None = None


class Chunk(BaseModel):
    """What is used of a `chat.completion.chunk`."""

    choices: list[_Choice] | None = None
    """Empty, null or missing in a chunk that only reports usage."""

    @property
    def choice(self) -> _Choice:
        return self.choices[0] if self.choices else _Choice()
