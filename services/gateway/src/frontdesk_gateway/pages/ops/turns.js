// The latest turns, and one of them hop by hop.

import { arrange, badge, facts, fill, h } from "../shared/dom.js";
import { day, preciseClock } from "../shared/locale.js";
import { lookup } from "../shared/lookup.js";
import { endIfSignedOut } from "../shared/shell.js";
import { bar, duration } from "./charts.js";
import { noTurns, totalMs } from "./panels.js";
import { t } from "./words.js";

const LISTED = 8;

export function turnExplorer(client) {
  const list = h("ul.turns");
  const detail = h("div.panel.trace", noTurns());
  let rows = new Map();
  let shownId;
  let chosen = false;

  function open(turn) {
    shownId = turn?.turnId;
    if (turn) fill(detail, waterfall(turn));
    for (const [id, row] of rows)
      row.firstChild.setAttribute("aria-pressed", String(id === shownId));
  }

  function choose(turn) {
    chosen = true;
    open(turn);
  }

  async function find(id) {
    try {
      choose(await client.get(`ops/turns/${id}`));
    } catch (error) {
      if (endIfSignedOut(error)) return;
      choose(null);
      fill(
        detail,
        h("p.empty", { role: "alert" }, t(error.status < 500 ? "noSuchTurn" : "offline")),
      );
    }
  }

  function row(turn) {
    return h(
      "li",
      h(
        "button",
        { onclick: () => choose(turn), "aria-pressed": String(turn.turnId === shownId) },
        h("span.meta", preciseClock(turn.receivedAt)),
        h("span.route", t(turn.route)),
        turn.error && badge(t("refused"), "warn"),
        h("b", duration(totalMs(turn))),
      ),
    );
  }

  /** Until somebody chooses a turn, the newest is shown. */
  function show(turns) {
    rows = new Map(
      turns.slice(0, LISTED).map((turn) => [turn.turnId, rows.get(turn.turnId) ?? row(turn)]),
    );
    arrange(list, [...rows.values()]);
    if (!chosen && turns[0]?.turnId !== shownId) open(turns[0]);
  }

  const header = h("header", h("h2", t("followTurn")), lookup(t("turnOrTrace"), t("find"), find));
  return { show, element: h("section.card.panel", header, h("div.explorer", list, detail)) };
}

function waterfall(turn) {
  const { hops } = turn;
  const total = totalMs(turn) || 1;
  const queued = hops[0].atMs > 0 && { service: t("queued"), atMs: 0 };
  const steps = queued ? [queued, ...hops] : hops;
  const step = ({ service, atMs }, index) => {
    const ms = Math.max(steps[index + 1].atMs - atMs, 0);
    return h("li", h("span", service), bar(ms / total, atMs / total), h("b", duration(ms)));
  };
  return [
    h("ol.bars.hops", steps.slice(0, -1).map(step)),
    h("p.meta", t("aboutHops", duration(totalMs(turn)))),
    facts([
      [t("receivedAt"), `${day(turn.receivedAt)} ${preciseClock(turn.receivedAt)}`],
      [t("route"), t(turn.route)],
      [t("errorCode"), turn.error && h("code", turn.error)],
      [t("turnId"), h("code", turn.turnId)],
      [t("traceId"), h("code", turn.traceId)],
    ]),
  ];
}
