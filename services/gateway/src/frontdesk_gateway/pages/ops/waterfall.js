// Where one turn's time went.

import { facts, h } from "../shared/dom.js";
import { day, preciseClock } from "../shared/locale.js";
import { duration, track } from "./charts.js";
import { t } from "./words.js";

const WAITING = ["outbox", "kafka", "queue"];
const HELD = ["working", "hospital", "model"];
const PARTS = [...WAITING, ...HELD];

export function waterfall(turn) {
  const { hops, totalMs } = turn;
  const whole = totalMs || 1;

  function row(hop) {
    let start = (hop.atMs - sum([hop], WAITING)) / whole;
    const stretches = PARTS.map((kind) => {
      const length = sum([hop], [kind]) / whole;
      start += length;
      return { kind, start: start - length, length };
    });
    return h(
      "tr",
      h("th", { scope: "row" }, hop.service),
      h("td", track(stretches)),
      h("td", duration(sum([hop], WAITING))),
      h("td", hop.workingMs === null ? "–" : duration(sum([hop], HELD))),
    );
  }

  const heading = (name) => h("th", { scope: "col" }, t(name));
  const total = (kind) => h(`li.${kind}`, `${t(`part_${kind}`)} `, h("b", duration(sum(hops, [kind]))));
  const [longest] = hops
    .flatMap((hop) => PARTS.map((kind) => ({ kind, service: hop.service, ms: sum([hop], [kind]) })))
    .sort((a, b) => b.ms - a.ms);
  const cause = t(`in_${longest.kind}`, longest.service);
  return [
    h("h3", t("longest", duration(totalMs), duration(longest.ms), cause)),
    h(
      "table.hops",
      h("thead", h("tr", heading("service"), h("td"), heading("waiting"), heading("held"))),
      h("tbody", hops.map(row)),
    ),
    h("ul.parts", PARTS.map(total)),
    facts([
      [t("receivedAt"), `${day(turn.receivedAt)} ${preciseClock(turn.receivedAt)}`],
      [t("route"), t(turn.route)],
      [t("errorCode"), turn.error && h("code", turn.error)],
      [t("turnId"), h("code", turn.turnId)],
      [t("traceId"), h("code", turn.traceId)],
    ]),
  ];
}

function sum(hops, kinds) {
  return hops.flatMap((hop) => kinds.map((kind) => hop[`${kind}Ms`] ?? 0)).reduce((a, b) => a + b);
}
