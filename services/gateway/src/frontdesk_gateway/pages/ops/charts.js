// Small charts. Sizes are set through the CSSOM, which the Content-Security-Policy allows.

import { h, svg } from "../shared/dom.js";

export function duration(ms) {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(1))} s`;
}

/** Stretches of `{start, length, kind}` on one track, as shares of it. */
export function track(stretches) {
  const draw = ({ start, length, kind }) => {
    const filled = h(kind ? `span.${kind}` : "span");
    Object.assign(filled.style, { width: `${length * 100}%`, left: `${start * 100}%` });
    return length > 0 && filled;
  };
  return h("span.track", stretches.map(draw));
}

/** Rows of `[label, count]`, each as its share of them all. */
export function shares(rows) {
  const total = rows.reduce((sum, [, count]) => sum + count, 0);
  const row = ([label, count]) =>
    h("li", h("span", label), track([{ start: 0, length: count / total }]), h("b", count));
  return h("ul.bars", rows.map(row));
}

/** Values in `places` columns, ending at the right edge. */
export function columns(values, places, label) {
  const top = Math.max(...values, 1);
  const column = (value, index) => {
    const height = Math.max((value / top) * 100, 1);
    const x = places - values.length + index;
    return svg("rect", { x: x + 0.15, width: 0.7, y: 100 - height, height });
  };
  const frame = { viewBox: `0 0 ${places} 100`, preserveAspectRatio: "none" };
  return svg(
    "svg.column-chart",
    { ...frame, role: "img", "aria-label": label },
    values.map(column),
  );
}

/** A line through values, at least `floor` high so that noise stays flat. */
export function sparkline(values, places, floor) {
  const top = Math.max(...values, floor);
  const points = values.map(
    (value, index) => `${places - values.length + index},${19 - (value / top) * 18}`,
  );
  const frame = { viewBox: `0 0 ${places} 20`, preserveAspectRatio: "none", "aria-hidden": "true" };
  return svg("svg.sparkline", frame, svg("polyline", { points: points.join(" ") }));
}
