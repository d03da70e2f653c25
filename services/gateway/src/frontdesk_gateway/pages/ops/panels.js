import { badge, h } from "../shared/dom.js";
import { preciseClock } from "../shared/locale.js";
import { columns, duration, shares, sparkline } from "./charts.js";
import { t } from "./words.js";

const TONES = { ready: "good", degraded: "warn", down: "bad" };
const NOT_KNOWN = "–";
const CHARTED_TURNS = 50;
const FEWEST_BUCKETS = 7;

function totalMs(turn) {
  return turn.totalMs;
}

export function figures(status, turns) {
  const { services, fallbackRate, unknownCommands, parkedRows, pushes } = status;
  const ready = services.filter((service) => service.status === "ready").length;
  const times = turns.map(totalMs).sort((a, b) => a - b);
  const percentile = (share) => duration(times[Math.ceil(times.length * share) - 1]);
  const figure = (name, value, note, tone, subject) =>
    h(
      tone ? `div.card.${tone}` : "div.card",
      h("dt", t(name, subject)),
      h("dd", h("b", value ?? NOT_KNOWN), h("span.meta", note)),
    );
  const allReady = ready === services.length;
  const hasRate = fallbackRate !== null;
  return [
    figure(
      "servicesReady",
      `${ready} / ${services.length}`,
      t(allReady ? "allReady" : "notAllReady"),
      !allReady && "bad",
    ),
    times.length
      ? figure("median", percentile(0.5), t("slowest", percentile(0.95), times.length))
      : figure("median", null, t("noTurns")),
    figure(
      "fallbackRate",
      hasRate ? `${(fallbackRate * 100).toFixed(1)}%` : null,
      t(hasRate ? "ofModelCalls" : "noModelCalls"),
    ),
    figure("unknownCommands", unknownCommands, t("forStaff"), unknownCommands > 0 && "warn"),
    figure("parkedRows", parkedRows, t("refusedByKafka"), parkedRows > 0 && "bad"),
    ...pushes.map(({ tenant, partner, failing, results }) =>
      figure(
        "failingPushes",
        failing,
        t("pushResults", results, results.refused + results.timeout + results.unreachable),
        failing > 0 ? "bad" : results.expired > 0 && "warn",
        `${tenant}/${partner}`,
      ),
    ),
  ];
}

/** `history` holds the services at each refresh, the latest last. */
export function serviceTable(history, places) {
  function row(service, index) {
    const cell = (field, ...content) =>
      h("td", h("span.caption", t(field)), h("span.reading", content));
    const trend = (field, floor, format) =>
      service[field] === null
        ? cell(field, NOT_KNOWN)
        : cell(
            field,
            h("span", format(service[field])),
            sparkline(
              history.map((then) => then[index][field] ?? 0),
              places,
              floor,
            ),
          );
    const problems = service.replicas.map(({ instance, problems, silent, reportedAt }) => [
      silent && h("p.problem", `${instance} ${t("silentSince", preciseClock(reportedAt))}`),
      Object.entries(problems).map(([check, verdict]) =>
        h("p.problem", `${instance} ${check}: ${verdict}`),
      ),
    ]);
    const { name, status, replicas, deadLetters } = service;
    return h(
      "tr",
      h(
        "th",
        { scope: "row" },
        name,
        replicas.length > 1 && h("span.meta", ` × ${replicas.length}`),
        problems,
      ),
      h("td.health", badge(t(status), TONES[status])),
      trend("consumerLag", 10, String),
      trend("outboxAgeSeconds", 1, (seconds) => duration(seconds * 1000)),
      cell("deadLetters", deadLetters > 0 ? badge(deadLetters, "bad") : (deadLetters ?? NOT_KNOWN)),
    );
  }

  const headings = ["service", "health", "consumerLag", "outboxAgeSeconds", "deadLetters"];
  return [
    heading("services", "sinceStart"),
    h(
      "table.services",
      h(
        "thead",
        h(
          "tr",
          headings.map((name) => h("th", { scope: "col" }, t(name))),
        ),
      ),
      h("tbody", history.at(-1).map(row)),
    ),
  ];
}

export function routeMix({ routes, routeSources }) {
  const ranked = (counts, prefix) =>
    Object.entries(counts)
      .sort(([, a], [, b]) => b - a)
      .map(([name, count]) => [t(prefix + name), count]);
  const mix = ranked(routes, "");
  return [
    heading("routeMix"),
    mix.length
      ? [shares(mix), h("h3.meta", t("decidedBy")), shares(ranked(routeSources, "by_"))]
      : noTurns(),
  ];
}

export function latency(buckets) {
  const last = buckets.findLastIndex((bucket) => bucket.turns > 0);
  const used = buckets.slice(0, Math.max(last + 1, FEWEST_BUCKETS));
  const label = ({ upToSeconds }) =>
    upToSeconds === null ? t("longer") : `≤ ${duration(upToSeconds * 1000)}`;
  return [
    heading("latency"),
    used.length ? shares(used.map((each) => [label(each), each.turns])) : noTurns(),
  ];
}

export function recentLatency(turns) {
  const times = turns.slice(0, CHARTED_TURNS).map(totalMs).reverse();
  const peak = t("peak", duration(Math.max(...times)));
  const axis = h("p.meta.axis", h("span", t("older")), h("span", t("newest")));
  return [
    heading("recentLatency"),
    times.length ? [h("p.meta", peak), columns(times, CHARTED_TURNS, peak), axis] : noTurns(),
  ];
}

export function noTurns() {
  return h("p.empty", t("noTurns"));
}

function heading(title, note) {
  return h("header", h("h2", t(title)), note && h("p.meta", t(note)));
}
