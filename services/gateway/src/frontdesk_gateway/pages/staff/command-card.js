// One command, with what staff need in order to decide on it.

import { statusBadge, visitFacts } from "../shared/commands.js";
import { facts, h } from "../shared/dom.js";
import { day, moment, preciseClock } from "../shared/locale.js";
import { endIfSignedOut } from "../shared/shell.js";
import { t } from "./words.js";

/** `previous` is the card as last drawn, whose half-typed ruling and open trail are kept. */
export function commandCard(command, user, send, previous) {
  const { status, summary, trail } = command;
  const form = { AWAITING_APPROVAL: decisionForm, UNKNOWN: rulingForm }[status];
  const since = trail.findLast((step) => step.eventType === status)?.occurredAt;
  const last = trail.at(-1);
  const typed = (name) => previous.querySelector(`[name=${name}]`)?.value;
  return [
    h(
      "header",
      h("h3", `${t(command.commandType)} · ${moment(summary.visitTime)}`),
      statusBadge(status),
    ),
    facts([
      ...visitFacts(summary),
      [t("requestedBy"), command.requestedBy],
      [t("since"), form && moment(since)],
      [t("decideBy"), status === "AWAITING_APPROVAL" && moment(command.expiresAt)],
      [t("patientId"), status === "UNKNOWN" && h("code", command.patientBindingId)],
      [t("slotId"), status === "UNKNOWN" && h("code", command.slotId)],
      [t("hospitalRef"), command.hospitalRef && h("code", command.hospitalRef)],
      [t("why"), command.reason && t(command.reason)],
      [t("grounds"), command.grounds],
      [t("commandId"), h("code", command.commandId)],
    ]),
    form &&
      last?.actorType === "STAFF" &&
      last.reason &&
      h("p.problem", t("lastTry", t(last.reason))),
    form && (command.requestedBy === user ? h("p.meta", t("ownRequest")) : form(send, typed)),
    h(
      "details",
      { open: previous.querySelector("details")?.open },
      h("summary", t("trail", trail.length)),
      h("ol.trail", trail.map(step)),
    ),
  ];
}

function step({ eventType, actorType, actorId, reason, occurredAt }) {
  const actor = [t(actorType), actorId].filter(Boolean).join(" ");
  return h(
    "li",
    h("p", t(eventType), reason && ` · ${t(reason)}`),
    h("p.meta", `${day(occurredAt)} ${preciseClock(occurredAt)} · ${actor}`),
  );
}

function decisionForm(send) {
  return submitting(["REJECT", "APPROVE"], [], (decision) => send("decision", { decision }));
}

function rulingForm(send, typed) {
  const reference = h("input", { name: "reference", maxlength: 128, value: typed("reference") });
  const reason = h(
    "textarea",
    { name: "reason", maxlength: 2000, rows: 2, required: true },
    typed("reason"),
  );
  // Enter in a text field would press the first button, and so make a ruling.
  reference.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  const fields = [h("label", t("grounds"), reason), h("label", t("referenceIfAny"), reference)];
  return submitting(["FAILED", "SUCCEEDED"], fields, (outcome) =>
    send("resolution", {
      outcome,
      reason: reason.value,
      hospitalRef: reference.value.trim() || null,
    }),
  );
}

/** The controls stay disabled after sending, until the command changes and is drawn again. */
function submitting([no, yes], fields, send) {
  const problem = h("p.problem", { role: "alert" });
  const buttons = h(
    "div.buttons",
    h("button.secondary", { value: no }, t(`do_${no}`)),
    h("button.primary", { value: yes }, t(`do_${yes}`)),
  );
  const controls = h("fieldset.panel", fields, buttons, problem);

  async function onsubmit(event) {
    event.preventDefault();
    controls.disabled = true;
    problem.textContent = "";
    try {
      await send(event.submitter.value);
    } catch (error) {
      if (endIfSignedOut(error)) return;
      const known = { COMMAND_CHANGED: "changed", INVALID_REQUEST: "invalid" }[error.code];
      problem.textContent = t(known ?? "notSent");
      controls.disabled = false;
    }
  }

  return h("form", { onsubmit }, controls);
}
