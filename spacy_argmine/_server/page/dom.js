// Building elements. Strings only ever become text nodes, so a user's text is never markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `h("a.quiet", {href, onclick}, ...children)`. Absent attributes and children are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  for (const child of present(children)) element.append(child);
  return element;
}

export function button(label, onclick, attributes = {}, classes = "") {
  return h(
    `button.${classes}`,
    { type: "button", "data-focus": label, onclick, ...attributes },
    label,
  );
}

/** `options` are pairs of a value and its words. */
export function select(label, options, chosen, onchange, focus = label) {
  const attributes = {
    "aria-label": label,
    "data-focus": focus,
    onchange: (e) => onchange(e.target.value),
  };
  return h(
    "select",
    attributes,
    options.map(([value, words]) => h("option", { value, selected: value === chosen }, words)),
  );
}

/** A button that opens a list of choices, each its words, a note and what to do. */
export function menu(label, choices) {
  const items = choices.map(([words, note, act]) => {
    const onclick = () => {
      element.open = false;
      element.firstChild.focus();
      act();
    };
    return h("button", { type: "button", onclick }, h("b", {}, words), h("small", {}, note));
  });
  const onkeydown = (event) => event.key === "Escape" && (element.open = false);
  const element = h(
    "details.menu",
    { onkeydown },
    h("summary", { "data-focus": label }, label),
    h("div", {}, items),
  );
  return element;
}

/** Replace the children. The focus stays on the element with the same `data-focus`. */
export function fill(parent, ...children) {
  const hadFocus = parent.contains(document.activeElement);
  const { focus } = document.activeElement?.dataset ?? {};
  parent.replaceChildren();
  for (const child of present(children)) parent.append(child);
  if (hadFocus) (focusable(focus, parent) ?? parent).focus({ preventScroll: true });
}

export function focusable(name, parent = document) {
  return name ? parent.querySelector(`[data-focus="${CSS.escape(name)}"]`) : null;
}

export const counted = (n, one, many = `${one}s`) =>
  `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

export const capitalised = (words) => words.charAt(0).toUpperCase() + words.slice(1);

export function shortened(text, most) {
  const characters = [...text.slice(0, 4 * most).replace(/\s+/g, " ")];
  return characters.length > most
    ? `${characters.slice(0, most).join("").trimEnd()}…`
    : characters.join("");
}
