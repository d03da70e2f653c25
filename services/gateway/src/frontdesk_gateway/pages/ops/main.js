import { fill, h, redraw } from "../shared/dom.js";
import { poll, signIn, topBar } from "../shared/shell.js";
import { figures, latency, recentLatency, routeMix, serviceTable } from "./panels.js";
import { verdict } from "./troubles.js";
import { turnExplorer } from "./turns.js";
import { t } from "./words.js";

const REFRESH_MS = 2500;
const PATIENCE_MS = 5000;
const KEPT_STATUSES = 48;

signIn((client, { owner }) => {
  const banner = h("p.banner.bad", { role: "status" });
  const troubles = h("section.verdict", { role: "status" });
  const headline = h("dl.figures");
  const [services, routes, spread, recent] = Array.from({ length: 4 }, () =>
    h("section.card.panel"),
  );
  const explorer = turnExplorer(client);
  const main = h(
    "main",
    { hidden: true },
    troubles,
    headline,
    services,
    h("div.columns.charts", routes, spread, recent),
    explorer.element,
  );
  let history = [];

  async function refresh() {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    // Figures that could not be refreshed must not pass for current.
    const [status, { turns }] = await Promise.all([
      client.get("ops/status", signal),
      client.get("ops/turns", signal),
      explorer.refresh(signal),
    ]).catch((error) => {
      main.hidden = true;
      throw error;
    });
    history = [...history, status.services].slice(-KEPT_STATUSES);
    redraw(troubles, status.troubles, (found) => verdict(found, client));
    fill(headline, figures(status, turns));
    fill(services, serviceTable(history, KEPT_STATUSES));
    fill(routes, routeMix(status));
    redraw(spread, status.latency, latency);
    redraw(recent, turns, recentLatency);
    explorer.showLatest(turns);
    main.hidden = false;
  }

  fill(document.body, topBar(t("title"), h("span.meta.signed-in", owner.tenant)), banner, main);
  // A hidden tab is not refreshed, so on its return there is nothing current to show.
  document.addEventListener("visibilitychange", () => (main.hidden = true));
  poll(REFRESH_MS, banner, refresh, (error) =>
    t(error.code === "UNAVAILABLE" ? "redisDown" : "stale"),
  );
}, "ops");
