// The one place that may say that all is well.

import { h } from "../shared/dom.js";
import { t } from "./words.js";

// Patients are still served during these.
const LESSER = new Set(["MODEL", "DEAD_LETTERS", "OUTCOMES_UNKNOWN", "PUSHES_FAILING"]);

export function verdict(troubles, client) {
  if (!troubles.length) return h("div.card.good", h("h2", t("allWell")));

  function line(trouble) {
    const { kind, services, instance, detail } = trouble;
    async function retire({ currentTarget: button }) {
      button.disabled = true;
      await client
        .delete(`ops/replicas/${services[0]}/${encodeURIComponent(instance)}`)
        .catch(() => (button.disabled = false));
    }
    return h(
      "li",
      h("span", t(kind, { ...trouble, names: services.join(", ") })),
      detail && h("code", detail),
      kind === "REPLICA_SILENT" && h("button", { onclick: retire }, t("retire")),
    );
  }

  const tone = troubles.every(({ kind }) => LESSER.has(kind)) ? "warn" : "bad";
  return h(
    `div.card.${tone}`,
    h("h2", t("troubles", troubles.length)),
    h("ul", troubles.map(line)),
  );
}
