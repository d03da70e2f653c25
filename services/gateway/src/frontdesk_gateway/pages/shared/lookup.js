import { h } from "./dom.js";

/** A form that finds one thing by its id. `find(id)` gets it ready for a URL. */
export function lookup(label, button, find) {
  const field = h("input", {
    "aria-label": label,
    placeholder: label,
    maxlength: 128,
    required: true,
  });
  function onsubmit(event) {
    event.preventDefault();
    const id = field.value.normalize("NFKC").trim().toLowerCase();
    if (id) find(encodeURIComponent(id));
  }
  return h("form.lookup", { onsubmit, role: "search" }, field, h("button.secondary", button));
}
