"""frontdesk and the peer at equal client counts. They take turns, so that drift touches both."""

from collections import defaultdict
from contextlib import AsyncExitStack
from statistics import median
from typing import NamedTuple

from bench.frontdesk import Frontdesk
from bench.load import Measurement, System, closed_loop
from bench.options import Options
from bench.peer import Peer, running_peer
from bench.report import chart, table, verdict

FEW, MANY = 32, 192
SECONDS = {1: 1.5, FEW: 4, MANY: 4}
PEER_WORKERS = (2, 3)
OURS, PEER, SAME_HOSPITAL, NOT_DURABLE = (
    *("frontdesk", "peer"),
    *("peer, same hospital", "peer, not durable"),
)
# The client counts at which each system runs each flow.
PLAN = {
    "note": {OURS: (1, FEW, MANY), PEER: (1, FEW, MANY), NOT_DURABLE: (FEW,)},
    "booking": {
        OURS: (1, FEW, MANY),
        PEER: (1, FEW, MANY),
        SAME_HOSPITAL: (1, FEW, MANY),
        NOT_DURABLE: (FEW,),
    },
}
# By frontdesk's clients, against the peer as given with few.
TARGETS = {"note": {FEW: 4, MANY: 4.5}, "booking": {FEW: 1.3, MANY: 2}}


class Cell(NamedTuple):
    system: str
    clients: int


class Rounds(list[Measurement]):
    """Each figure is the median of the rounds'."""

    @property
    def rate(self) -> float:
        return median(each.rate for each in self)

    def percentile(self, share: float) -> float:
        return median(each.percentile(share) for each in self)

    @property
    def cpu(self) -> dict[str, float]:
        return {name: median(r.cpu_ms_per_turn[name] for r in self) for name in self[0].cpu_seconds}


Results = dict[Cell, Rounds]


async def compare(ours: Frontdesk, options: Options) -> None:
    results = {}
    async with AsyncExitStack() as resources:
        systems: list[System] = [ours, *await _start_peers(resources, ours, options)]
        for flow, plan in PLAN.items():
            results[flow] = await _take_turns(flow, [s for s in systems if s.name in plan], options)
            _print_rates(flow, results[flow])
    _print_ratios(results)
    _print_one_user(results)
    _print_processes(results, await ours.units_per_commit())
    if options.chart:
        groups: dict[str, dict[str, tuple[float, float]]] = defaultdict(dict)
        for flow, cells in results.items():
            for (name, clients), rounds in cells.items():
                if clients > 1:
                    title = f"{flow.title()} turns a second, {clients} clients"
                    groups[title][name] = rounds.rate, rounds.percentile(0.99)
        chart(options.chart, groups)


async def _start_peers(resources: AsyncExitStack, ours: Frontdesk, options: Options) -> list[Peer]:
    """Each variant, at the worker count that suits the peer best."""
    where, rates = (ours.stack, ours.clinics), {}
    for workers in PEER_WORKERS:
        async with running_peer(PEER, *where, workers=workers) as peer:
            for seconds in (1, 3):
                run = await closed_loop(peer, peer.note, FEW, options.seconds(seconds))
            rates[workers] = run.rate
    workers = max(rates, key=rates.__getitem__)
    print(f"The peer runs {workers} workers.\n")
    variants = (
        running_peer(PEER, *where, workers=workers),
        running_peer(SAME_HOSPITAL, *where, workers=workers, hospital=True),
        running_peer(NOT_DURABLE, *where, workers=workers, durability="exit"),
    )
    return [await resources.enter_async_context(variant) for variant in variants]


async def _take_turns(flow: str, systems: list[System], options: Options) -> Results:
    results: Results = defaultdict(Rounds)
    for round_ in range(options.rounds):
        for system in systems:
            run = getattr(system, flow)
            if not round_:
                # Kafka's compiler needs longer than Python to warm up.
                warming = options.seconds(5 if system.name == OURS else 1.5)
                await closed_loop(system, run, options.count(FEW), warming)
            for clients in PLAN[flow][system.name]:
                load = options.count(clients), options.seconds(SECONDS[clients])
                results[Cell(system.name, clients)].append(await closed_loop(system, run, *load))
            await system.settle()
    return results


def _print_rates(flow: str, results: Results) -> None:
    rows = [
        [
            clients,
            name,
            f"{rounds.rate:.0f}",
            f"{rounds.percentile(0.5):.0f}",
            f"{rounds.percentile(0.99):.0f}",
            results[Cell(OURS, clients)].rate / rounds.rate,
            sum(rounds.cpu.values()) - rounds.cpu["driver"],
            rounds.cpu["driver"],
            ", ".join(f"{each.rate:.0f}" for each in rounds),
        ]
        for (name, clients), rounds in sorted(results.items(), key=lambda item: item[0].clients)
        if clients > 1
    ]
    headings = ["Clients", "System", "Turns/s", "Median ms", "p99 ms", "frontdesk ÷ it"]
    table(f"{flow.title()} turns", [*headings, "CPU ms a turn", "Driver's", "Rounds"], rows)
    if flow == "booking":
        share = median(r.cards / (r.turns * 2 / 3) for r in results[Cell(OURS, MANY)])
        print(f"With {MANY} clients, {share:.0%} of cards came within their turn's stream.\n")


def _print_ratios(results: dict[str, Results]) -> None:
    rows = []
    for mine, theirs in ((FEW, FEW), (MANY, FEW), (MANY, MANY)):
        row = [f"{mine} clients against {theirs}"]
        for flow, cells in results.items():
            ratio = cells[Cell(OURS, mine)].rate / cells[Cell(PEER, theirs)].rate
            target = TARGETS[flow][mine]
            row += [
                f"{ratio:.2f}",
                f"{target}: {verdict(ratio >= target)}" if theirs == FEW else "",
            ]
        rows.append(row)
    table("frontdesk ÷ the peer as given", ["", "Notes", "Target", "Bookings", "Target"], rows)


def _print_one_user(results: dict[str, Results]) -> None:
    names, rows = (OURS, PEER, SAME_HOSPITAL), []
    for cells in results.values():
        for kind in cells[Cell(OURS, 1)][0].latencies:
            each = (cells.get(Cell(name, 1)) for name in names)
            rows.append([kind, *(median(r.median(kind) for r in rs) if rs else "" for rs in each)])
    table("One user, median ms", ["Turn", *names], rows)


def _print_processes(results: dict[str, Results], grouping: dict[str, float]) -> None:
    columns = {
        f"{flow.title()}, {clients} clients": cells[Cell(OURS, clients)].cpu
        for flow, cells in results.items()
        for clients in (FEW, MANY)
    }
    rows = [
        [process, *(cpu[process] for cpu in columns.values()), grouping.get(process, "")]
        for process in next(iter(columns.values()))
    ]
    table("frontdesk's CPU ms a turn", ["Process", *columns, "Units a commit"], rows)
