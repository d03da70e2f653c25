import { arrange, badge, fill, h, redraw } from "../shared/dom.js";
import { lookup } from "../shared/lookup.js";
import { endIfSignedOut, poll, signIn, topBar } from "../shared/shell.js";
import { commandCard } from "./command-card.js";
import { t } from "./words.js";

const REFRESH_MS = 2000;
const KEPT_SETTLED = 12;
const FINAL = ["SUCCEEDED", "FAILED", "REJECTED", "EXPIRED"];

signIn((client, { owner }) => {
  const queues = ["AWAITING_APPROVAL", "UNKNOWN"].map(section);
  const settled = section("settled");
  const banner = h("p.banner", { role: "status" });
  const notFound = h("p.problem", { role: "alert" });
  const cards = new Map();
  const read = (id) => client.get(`staff/commands/${id}`);
  let queued = [];
  // Those that left a queue, or were looked up. A decision is only accepted, so see how it ends.
  let followed = [];

  settled.header.append(lookup(t("commandId"), t("find"), find));
  settled.header.after(notFound);
  fill(
    document.body,
    topBar(t("title"), h("span.meta.signed-in", owner.user)),
    banner,
    h(
      "main",
      h(
        "div.columns",
        queues.map((queue) => queue.element),
      ),
      settled.element,
    ),
  );
  poll(REFRESH_MS, banner, refresh);

  async function refresh() {
    const pages = await Promise.all(
      queues.map(({ name }) => client.get(`staff/commands?status=${name}`)),
    );
    const waiting = pages.flatMap((page) => page.commands);
    const hasLeft = ({ commandId }) => !waiting.some((each) => each.commandId === commandId);
    const unsettled = [...queued, ...followed].filter(
      (command) => hasLeft(command) && !FINAL.includes(command.status),
    );
    const fresh = await Promise.all(unsettled.map(({ commandId }) => read(commandId)));
    queued = waiting;
    follow(fresh);
    queues.forEach((queue, index) =>
      queue.show(pages[index].commands.map(card), pages[index].next),
    );
    showFollowed();
    document.title = waiting.length ? `(${waiting.length}) ${t("title")}` : t("title");
  }

  async function find(id) {
    try {
      const command = await read(id);
      notFound.textContent = "";
      follow([command]);
      showFollowed();
      const shown = card(command);
      shown.querySelector("details").open = true;
      shown.focus();
    } catch (error) {
      if (!endIfSignedOut(error))
        notFound.textContent = t(error.code ? "noSuchCommand" : "offline");
    }
  }

  function follow(commands) {
    const others = followed.filter(
      (old) => !commands.some((each) => each.commandId === old.commandId),
    );
    followed = [...commands, ...others].slice(0, KEPT_SETTLED);
  }

  function showFollowed() {
    followed = followed.filter((old) => !queued.some((each) => each.commandId === old.commandId));
    settled.show(followed.map(card));
    for (const [id, element] of cards) if (!element.isConnected) cards.delete(id);
  }

  function card(command) {
    const { commandId } = command;
    if (!cards.has(commandId)) cards.set(commandId, h("li.card.panel.command", { tabindex: -1 }));
    const send = (verb, body) =>
      client.post(`staff/commands/${commandId}/${verb}`, {
        ...body,
        commandVersion: command.commandVersion,
      });
    const element = cards.get(commandId);
    redraw(element, command, () => commandCard(command, owner.user, send, element));
    return element;
  }
}, "staff");

function section(name) {
  const count = h("span", { role: "status" });
  const header = h(
    "header",
    h("div", h("h2", t(`queue_${name}`), count), h("p.meta", t(`about_${name}`))),
  );
  const list = h(name === "settled" ? "ul.columns.settled" : "ul.panel");
  const note = h("p.empty");

  function show(items, more) {
    arrange(list, items);
    const total = items.length > 0 && name !== "settled" && `${items.length}${more ? "+" : ""}`;
    redraw(count, total, () => total && badge(total, "warn"));
    note.hidden = items.length > 0 && !more;
    note.textContent = t(more ? "more" : `none_${name}`);
  }

  return { name, header, show, element: h("section.panel.queue", header, list, note) };
}
