"""Refusals made before a stream starts, as RFC 9457 problem documents."""

from http import HTTPStatus

from frontdesk_events.base import Model
from frontdesk_events.errors import ErrorCode

_STATUS = {
    ErrorCode.INVALID_REQUEST: 400,
    ErrorCode.UNAUTHENTICATED: 401,
    ErrorCode.FORBIDDEN: 403,
    ErrorCode.NOT_FOUND: 404,
    ErrorCode.CONVERSATION_CLOSED: 409,
    ErrorCode.COMMAND_CHANGED: 409,
    ErrorCode.IDEMPOTENCY_KEY_REUSED: 422,
    ErrorCode.RATE_LIMITED: 429,
    ErrorCode.OVERLOADED: 503,
    ErrorCode.UNAVAILABLE: 503,
    ErrorCode.OUTCOME_UNKNOWN: 504,
}


class Problem(Model):
    title: str
    status: int
    code: ErrorCode
    detail: str


class Refusal(Exception):
    def __init__(
        self, code: ErrorCode, detail: str, *, retry_after: int = 1, status: int | None = None
    ) -> None:
        self.code = code
        self.detail = detail
        self.status = status or _STATUS[code]
        self.retry_after = retry_after

    @property
    def problem(self) -> Problem:
        title = HTTPStatus(self.status).phrase
        return Problem(title=title, status=self.status, code=self.code, detail=self.detail)

    @property
    def headers(self) -> dict[str, str]:
        if self.status == HTTPStatus.UNAUTHORIZED:
            return {"WWW-Authenticate": "Bearer"}
        return {"Retry-After": str(self.retry_after)} if self.status in (429, 503) else {}


def not_found(what: str) -> Refusal:
    """Also the answer for somebody else's, so that the two cannot be told apart."""
    return Refusal(ErrorCode.NOT_FOUND, f"There is no such {what}.")
