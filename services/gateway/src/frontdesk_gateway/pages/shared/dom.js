// Every element is made here. Strings become text nodes, so nothing is ever parsed as markup.

/** `h("p.note", {onclick, title}, ...children)`. Empty attributes and children are left out. */
export function h(selector, ...rest) {
  return build(selector, rest, (tag) => document.createElement(tag));
}

export function svg(selector, ...rest) {
  return build(selector, rest, (tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
}

export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(isPresent));
  return parent;
}

const drawn = new WeakMap();

/** Draws again only when `data` has changed, so that focus and half-typed words survive. */
export function redraw(parent, data, draw) {
  const signature = JSON.stringify(data);
  if (drawn.get(parent) === signature) return false;
  drawn.set(parent, signature);
  fill(parent, draw(data));
  return true;
}

/** Puts `nodes` in `parent` in this order, leaving alone those that are already in place. */
export function arrange(parent, nodes) {
  for (const child of [...parent.children]) if (!nodes.includes(child)) child.remove();
  nodes.forEach((node, index) => {
    if (parent.children[index] !== node) parent.insertBefore(node, parent.children[index] ?? null);
  });
}

/** A description list from `[term, value]` pairs, less those with no value. */
export function facts(pairs) {
  const known = pairs.filter(([, value]) => isPresent(value));
  return h(
    "dl.facts",
    known.map(([term, value]) => h("div", h("dt", term), h("dd", value))),
  );
}

export function badge(text, tone = "plain") {
  return h(`span.badge.${tone}`, text);
}

function build(selector, rest, create) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, rest);
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false && value !== "";
}
