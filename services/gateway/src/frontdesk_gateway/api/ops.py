"""What operators watch. None of it holds a patient's words, label or id."""

from typing import Annotated, TypeVar

from fastapi import APIRouter, Depends, Path, Query

from frontdesk_events.base import Id, Model
from frontdesk_events.errors import ErrorCode
from frontdesk_gateway.api.auth import Bearer, Call
from frontdesk_gateway.api.records import PageSize
from frontdesk_gateway.domain.refusal import Refusal, not_found
from frontdesk_gateway.operations.figures import SERVICES
from frontdesk_gateway.operations.overview import Overview, overview
from frontdesk_gateway.operations.turn_log import Listing, TurnTrace
from frontdesk_messaging.status import forget_replica, read_reports

router = APIRouter(prefix="/ops", tags=["operations"])

Operator = Annotated[Call, Depends(Bearer("ops"))]
T = TypeVar("T")


class TurnList(Model):
    turns: list[TurnTrace]


@router.get("/status")
async def read_status(call: Operator) -> Overview:
    """What is wrong, every service's health and backlog, the route mix and latency."""
    reports = _from_redis(await read_reports(call.desk.service.redis, list(SERVICES)))
    return overview(reports, call.principal.owner.tenant)


@router.delete("/replicas/{service}/{instance}", status_code=204)
async def retire_replica(service: Id, instance: str, call: Operator) -> None:
    """Stop expecting a silent replica that is gone for good. If it reports, it is back."""
    if not _from_redis(await forget_replica(call.desk.service.redis, service, instance)):
        raise not_found("replica")


@router.get("/turns")
async def list_turns(
    call: Operator,
    limit: PageSize = 100,
    listing: Annotated[Listing, Query(alias="list")] = "latest",
) -> TurnList:
    """The tenant's answered turns: the latest, the slowest of the last day, or the failed."""
    turns = _from_redis(await call.desk.turns.read(call.principal.owner.tenant, listing, limit))
    return TurnList(turns=[TurnTrace.of(turn) for turn in turns])


@router.get("/turns/{turnId}")
async def follow_turn(turn_id: Annotated[Id, Path(alias="turnId")], call: Operator) -> TurnTrace:
    """A turn on any of the lists, by its id or its trace id."""
    for turn in _from_redis(await call.desk.turns.kept(call.principal.owner.tenant)):
        if turn_id in (turn.turn_id, turn.trace_id):
            return TurnTrace.of(turn)
    raise not_found("turn among the latest, slowest and failed")


def _from_redis(answer: T | None) -> T:
    if answer is None:
        detail = "Redis is unreachable, so there are no reports. Turns do not depend on it."
        raise Refusal(ErrorCode.UNAVAILABLE, detail, retry_after=2)
    return answer
