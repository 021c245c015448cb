// Building elements. Children are always nodes or plain text, never markup.
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child));
  return element;
}

const drawn = new WeakMap();

// Rebuilds an element only if its data has changed, and keeps the keyboard's place in it.
export function redraw(element, data, view) {
  const signature = JSON.stringify([data]);
  if (drawn.get(element) === signature) return;
  drawn.set(element, signature);
  const key = element.contains(document.activeElement) ? document.activeElement.dataset.key : null;
  element.replaceChildren(...[view()].flat().filter((child) => child));
  if (!key) return;
  const buttons = [...element.querySelectorAll("button")];
  (buttons.find((button) => button.dataset.key === key) ?? buttons[0])?.focus();
}
