// The latest, slowest and failed turns, and the one that is open.

import { arrange, badge, fill, h } from "../shared/dom.js";
import { isoDay, now, preciseClock } from "../shared/locale.js";
import { lookup } from "../shared/lookup.js";
import { endIfSignedOut } from "../shared/shell.js";
import { duration } from "./charts.js";
import { noTurns } from "./panels.js";
import { waterfall } from "./waterfall.js";
import { t } from "./words.js";

const LISTINGS = ["latest", "slowest", "failed"];

export function turnExplorer(client) {
  const list = h("ul.turns");
  const detail = h("div.panel.trace", noTurns());
  const tabs = LISTINGS.map((name) =>
    h("button", { onclick: () => switchTo(name) }, t(`list_${name}`)),
  );
  let listing;
  let latest = [];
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

  function explain(error) {
    if (endIfSignedOut(error)) return;
    open(null);
    fill(detail, h("p.empty", { role: "alert" }, t(error.status < 500 ? "noSuchTurn" : "offline")));
  }

  async function find(id) {
    chosen = true;
    await client.get(`ops/turns/${id}`).then(open, explain);
  }

  function row(turn) {
    const date = isoDay(turn.receivedAt);
    const earlier = date !== isoDay(now()) && `${date.slice(5)} `;
    return h(
      "li",
      h(
        "button",
        { onclick: () => choose(turn), "aria-pressed": String(turn.turnId === shownId) },
        h("span.meta", earlier, preciseClock(turn.receivedAt)),
        h("span.route", t(turn.route)),
        turn.error && badge(t("failed"), "warn"),
        h("b", duration(turn.totalMs)),
      ),
    );
  }

  /** Until somebody chooses a turn, the first is shown. A chosen one stays, listed or not. */
  function show(turns) {
    rows = new Map(turns.map((turn) => [turn.turnId, rows.get(turn.turnId) ?? row(turn)]));
    arrange(list, [...rows.values()]);
    if (chosen || (turns.length && turns[0].turnId === shownId)) return;
    open(turns[0]);
    if (!turns.length) fill(detail, h("p.empty", t(listing === "failed" ? "noFailures" : "noTurns")));
  }

  function showLatest(turns) {
    latest = turns;
    if (listing === "latest") show(turns);
  }

  async function refresh(signal) {
    const asked = listing;
    if (asked === "latest") return show(latest);
    const { turns } = await client.get(`ops/turns?list=${asked}`, signal);
    if (asked === listing) show(turns);
  }

  function switchTo(name) {
    [listing, chosen] = [name, false];
    tabs.forEach((tab, index) => tab.setAttribute("aria-pressed", String(LISTINGS[index] === name)));
    list.scrollTop = 0;
    refresh().catch(explain);
  }

  switchTo("latest");
  const header = h("header", h("h2", t("followTurn")), lookup(t("turnOrTrace"), t("find"), find));
  const explorer = h("div.explorer", h("div.panel", h("div.lists", tabs), list), detail);
  return { showLatest, refresh, element: h("section.card.panel", header, explorer) };
}
