// Updates the page's elements from descriptions of them. An element that is described again is
// kept, so a button keeps its focus and its click during playback. Strings are only ever text.
/* exported element, tag, facts, render, scrollToShow */

/**
 * The attribute `key` tells an element from its siblings. Without it, its position does.
 * @typedef {{name: string, attributes: Record<string, string | number | boolean>,
 *   children: Content[]}} Tag
 * @typedef {Tag | string} Content
 * @typedef {[string, ...Content[]]} Fact a term and its values
 */

/** @type {WeakMap<Node, string>} */
const nodeKeys = new WeakMap();

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @param {string} name
 * @param {Tag["attributes"]} attributes
 * @param {(Content | Content[])[]} children
 * @returns {Tag}
 */
function tag(name, attributes, ...children) {
  return { name, attributes, children: children.flat() };
}

/**
 * Returns the children of a description list.
 * @param {Fact[]} list
 */
function facts(list) {
  return list.flatMap(([term, ...values]) => [
    tag("dt", { key: term }, term),
    tag("dd", { key: term }, values),
  ]);
}

/**
 * @param {Node} node
 * @param {Content} content
 */
function updateNode(node, content) {
  if (typeof content === "string") {
    if (node.nodeValue !== content) node.nodeValue = content;
  } else if (node instanceof Element) {
    for (const [name, value] of Object.entries(content.attributes)) {
      const text = String(value);
      if (name !== "key" && node.getAttribute(name) !== text) node.setAttribute(name, text);
    }
    render(node, content.children);
  }
}

/**
 * Makes the parent's children match `contents`.
 * @param {Element} parent
 * @param {Content[]} contents
 */
function render(parent, contents) {
  // The names of the attributes are part of a key, so a kept element never has one too many.
  const keys = contents.map((content, i) =>
    typeof content === "string"
      ? `text ${i}`
      : `${content.name} ${Object.keys(content.attributes).join()} ${content.attributes.key ?? i}`,
  );
  const wanted = new Set(keys);
  /** @type {Map<string, ChildNode>} */
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    const key = nodeKeys.get(node) ?? "";
    if (wanted.has(key)) kept.set(key, node);
    else node.remove();
  }
  let next = parent.firstChild;
  contents.forEach((content, i) => {
    const node =
      kept.get(keys[i]) ??
      (typeof content === "string" ? new Text() : document.createElement(content.name));
    nodeKeys.set(node, keys[i]);
    updateNode(node, content);
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  });
}

/** @param {Element | null} target */
function scrollToShow(target) {
  target?.scrollIntoView({ block: "nearest", inline: "nearest" });
}
