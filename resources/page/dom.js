// Making and updating elements. Every text goes in as text, and never as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function drawn(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * Returns a picture of 100 by 100 units, which stretches to its place. Its figures are also given as text.
 * @param {string} className
 */
function plot(className) {
  return drawn("svg", {
    class: className,
    viewBox: "0 0 100 100",
    preserveAspectRatio: "none",
    "aria-hidden": "true",
  });
}

/**
 * @param {string} className
 * @param {string} text
 * @param {() => void} onClick
 */
function button(className, text, onClick) {
  const element = make("button", className, text);
  element.type = "button";
  element.addEventListener("click", onClick);
  return element;
}

/**
 * A field of the type "number" would drop what it does not like, and so read >1000 as 1000.
 * @param {string} label
 * @param {string} placeholder
 */
function numberField(label, placeholder) {
  const field = make("input", "");
  Object.assign(field, { type: "text", autocomplete: "off", enterKeyHint: "done", placeholder });
  field.setAttribute("aria-label", label);
  return field;
}

/** @param {string} id */
function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Sets a text only if it differs, so that the browser lays out no more than it must.
 * @param {Element} element
 * @param {string} text
 */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Sets an attribute only if it differs. Null removes it.
 * @param {Element} element
 * @param {string} name
 * @param {string | number | boolean | null} value
 */
function setAttribute(element, name, value) {
  if (value === null) element.removeAttribute(name);
  else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

/**
 * Gives an element its place in the diagram, and any colour of its own. The style sheets use them.
 * @param {HTMLElement} element
 * @param {Box | null} box
 * @param {string | null} colour
 */
function place(element, box, colour = null) {
  if (colour) {
    element.style.setProperty("--own", colour);
    element.classList.add("coloured");
  }
  if (!box) return element;
  const [left, top, right, bottom] = box;
  const lengths = { "--x": left, "--y": top, "--width": right - left, "--height": bottom - top };
  for (const [name, length] of Object.entries(lengths)) element.style.setProperty(name, `${length}px`);
  element.classList.add("placed");
  return element;
}

/**
 * Returns where the pointer is across an element, from 0 to 1.
 * @param {MouseEvent} event
 * @param {Element} element
 */
function shareAcross(event, element) {
  const { left, width } = element.getBoundingClientRect();
  return Math.min(Math.max((event.clientX - left) / width, 0), 1);
}
