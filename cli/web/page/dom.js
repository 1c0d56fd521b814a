// Makes elements. Text only ever goes in as text, so nothing in a rule file can become markup.

export const $ = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") for (const [key, each] of Object.entries(value)) element.style.setProperty(key, each);
    else if (name.startsWith("on")) element[name] = value;
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child != null && child !== false));
  return element;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const inked = (badge) => ({ "--colour": badge.colour, "--ink": badge.ink });

/** One line of SVG text, as large as `size` and no wider than about `room`. */
export function lettering(text, size, room, fill, y = 0) {
  const fitting = Math.min(size, (1.6 * room) / Math.max([...text].length, 1));
  return svg("text", { y, fill, "font-size": fitting, dy: "0.35em" }, text);
}

/** Browsers may refuse storage; then a setting just lasts until the page is left. */
export function stored(where, key, value) {
  try {
    if (value !== undefined) window[where].setItem(key, value);
    return window[where].getItem(key);
  } catch {
    return null;
  }
}
