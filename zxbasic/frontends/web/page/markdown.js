// The manual's Markdown, as far as help needs it: paragraphs, code and tables.

import { make } from "#page/dom.js";

/**
 * An element for each block. A block of BASIC has the class "basic".
 * @param {string} markdown
 * @returns {HTMLElement[]}
 */
export function fromMarkdown(markdown) {
  const parts = markdown.split(/^(`{3,})(\w*)\n([^]*?)\n?^\1$/m);
  return parts.flatMap((part, index) => {
    if (index % 4 === 3) {
      return [make("pre", { className: parts[index - 1] }, part)];
    }
    const blocks = index % 4 ? [] : part.split("\n\n").map((block) => block.trim());
    return blocks.filter(Boolean).map((block) => (block[0] === "|" ? table(block) : make("p", {}, ...inline(block))));
  });
}

/** @param {string} markdown */
function table(markdown) {
  const [head, , ...rows] = markdown.split("\n").map((row) => row.slice(2, -2).split(" | "));
  const row = (/** @type {"th" | "td"} */ tag, /** @type {string[]} */ cells) =>
    make("tr", {}, ...cells.map((cell) => make(tag, {}, ...inline(cell))));
  return /** @type {HTMLElement} */ (make("table", {}, row("th", head), ...rows.map((cells) => row("td", cells))));
}

/** @param {string} markdown */
function inline(markdown) {
  return markdown
    .split("`")
    .map((part, index) =>
      index % 2 ? make("code", {}, part) : part.replace(/\[([^\]]+)\]\([^)]*\)/g, "$1").replaceAll("**", ""),
    );
}
