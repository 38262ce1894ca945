// The manual's keywords, topics and reports, to browse and to search.

import { make } from "#page/dom.js";
import { attempt, complain, Panel } from "#page/layout.js";
import { fromMarkdown } from "#page/markdown.js";
import { ask, run, workspace } from "#page/running.js";
import { EMPTY } from "#page/workspace.js";

/** Its section, its title and its Markdown. @typedef {[string, string, string]} Entry */

const panel = new Panel("manual", "Manual", "listing");
const search = make("input", {
  id: "manual-search",
  type: "search",
  placeholder: "Search, as in DRAW, colours or random",
  ariaLabel: "Search the manual",
  autocapitalize: "off",
  spellcheck: false,
});
const status = make("p", { role: "status" });
const results = make("div");
panel.element.append(search, status, results);

/** With a query, the best entry is shown whole, above the titles of the others. */
async function showResults() {
  const query = search.value;
  /** @type {Entry[]} */
  const entries = JSON.parse(await ask("manual", query));
  if (query !== search.value) {
    return;
  }
  const best = query.trim() ? entries.shift() : undefined;
  const sections = best ? ["See also"] : [...new Set(entries.map(([section]) => section))];
  const lists = sections.flatMap((section) => {
    const titles = entries.filter((entry) => best || entry[0] === section).map(titleButton);
    return titles.length ? [make("h3", {}, section), make("div", { className: "titles" }, ...titles)] : [];
  });
  status.textContent = query.trim() && !best ? "The manual has nothing on that." : "";
  results.replaceChildren(...(best ? [article(best)] : []), ...lists);
  panel.element.scrollTop = 0;
}

/** @param {Entry} entry */
function titleButton([, title]) {
  const button = make("button", {}, title);
  button.addEventListener("click", () => attempt(() => showEntry(title)));
  return button;
}

/** @param {Entry} entry */
function article([, title, markdown]) {
  const blocks = fromMarkdown(markdown).flatMap((block) => {
    if (block.className !== "basic") {
      return [block];
    }
    const button = make("button", { className: "button" }, "Run this as a new program");
    button.addEventListener("click", () => {
      workspace.show({ ...EMPTY, name: "example", text: `${block.textContent}\n` });
      attempt(run);
    });
    return [block, button];
  });
  return make("article", { className: "prose" }, make("h2", { tabIndex: -1 }, title), ...blocks);
}

/** @param {string} title An entry's, or "" for the list of them all. */
export async function showEntry(title) {
  search.value = title;
  if (!panel.isInView) {
    panel.open();
  }
  await showResults();
  results.querySelector("h2")?.focus({ preventScroll: true });
}

panel.onOpen = () => void showResults().catch(complain);
search.addEventListener("input", () => showResults().catch(complain));
