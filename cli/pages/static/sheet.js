// The contact sheet: its cards, their exceptions, and the enlarged view.
import { $, capital, element } from "./dom.js";

export const LEAVE = "\u0000leave";

// The browser's own lazy loading reaches screens ahead, and an answer would queue behind those.
const comingIntoView = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      target.src = target.dataset.source;
      comingIntoView.unobserve(target);
    }
  },
  { root: document.querySelector("main"), rootMargin: "120px" },
);

export class Sheet {
  /** `exceptions` maps a value to its wording. `onChange` is called when a mark changes. */
  constructor(cards, exceptions, usual, onChange) {
    Object.assign(this, { cards, exceptions, usual, onChange });
    this.marks = new Map();
    this.uncovered = new Set();
    this.at = -1;
    comingIntoView.disconnect();
    this.views = cards.map((card, index) => this.#card(card, index));
    $("sheet").replaceChildren(...this.views);
  }

  move(step) {
    if (!this.cards.length) return;
    this.at = this.at < 0 ? 0 : Math.max(0, Math.min(this.cards.length - 1, this.at + step));
    if ($("zoom").open) this.#enlarge();
    else this.focus();
  }

  focus() {
    this.views[this.at]?.querySelector(".frame").focus();
  }

  get columns() {
    return this.views.filter((view) => view.offsetTop === this.views[0].offsetTop).length;
  }

  get below() {
    const bottom = document.querySelector("main").getBoundingClientRect().bottom;
    return this.views.filter((view) => view.getBoundingClientRect().top + view.offsetHeight / 2 > bottom).length;
  }

  mark(value, index = this.at) {
    const card = this.cards[index];
    if (!card || (value && !this.exceptions.has(value))) return false;
    if (value) this.marks.set(card.key, value);
    else this.marks.delete(card.key);
    const view = this.views[index];
    view.querySelector("select").value = value;
    view.classList.toggle("marked", Boolean(value));
    view.classList.toggle("left", value === LEAVE);
    $("zoom-mark").textContent = value ? `Exception: ${this.exceptions.get(value)}` : "";
    this.onChange(card, value ? this.exceptions.get(value) : this.usual);
    return true;
  }

  toggleLeave() {
    const card = this.cards[this.at];
    return Boolean(card) && this.mark(this.marks.has(card.key) ? "" : LEAVE);
  }

  showGuesses(guesses) {
    this.cards.forEach((card, index) => {
      this.views[index].querySelector(".guess").textContent = guesses[card.key] ?? "";
    });
  }

  #isCovered(card) {
    return card.covered && !this.uncovered.has(card.key);
  }

  #card(card, index) {
    const options = [["", this.usual], ...this.exceptions];
    const select = element(
      "select",
      { "aria-label": `Exception for ${card.name}`, change: (e) => this.mark(e.target.value, index) },
      ...options.map(([value, text]) => element("option", { value }, capital(text))),
    );
    const wide = card.pictures.length > 1 || card.player || card.problem || card.wording.length;
    return element(
      "li",
      { class: wide ? "card wide" : "card", focusin: () => (this.at = index) },
      this.#face(card, index),
      element("p", { class: card.title ? "title" : "name", title: `${card.id}\n${card.title}` }, card.title || card.name),
      ...[card.problem, ...card.wording].map((text) => text && element("p", { class: "problem" }, capital(text))),
      element("p", { class: "guess" }),
      this.exceptions.size > 0 && select,
    );
  }

  #face(card, index) {
    const covered = this.#isCovered(card);
    const label = `${covered ? "Uncover" : "Enlarge"} ${card.title || card.name}`;
    const frame = element(
      "button",
      { class: covered ? "frame covered" : card.player ? "frame short" : "frame", "aria-label": label, click: () => this.#open(index) },
      ...(covered ? ["Restricted. Click to look."] : card.player ? ["Catalogue fields"] : pictures(card, "small")),
    );
    return element("div", { class: "face" }, frame, !covered && card.player && player(card));
  }

  #open(index) {
    const card = this.cards[(this.at = index)];
    if (!this.#isCovered(card)) return this.#enlarge();
    this.uncovered.add(card.key);
    this.views[index].querySelector(".face").replaceWith(this.#face(card, index));
    this.focus();
  }

  #enlarge() {
    const card = this.cards[this.at];
    const mark = this.marks.get(card.key);
    $("zoom-title").textContent = card.title || card.name;
    $("zoom-mark").textContent = mark ? `Exception: ${this.exceptions.get(mark)}` : "";
    $("zoom-pictures").classList.remove("close");
    $("zoom-pictures").replaceChildren(...(this.#isCovered(card) ? ["Restricted"] : pictures(card, "large")));
    $("zoom-fields").replaceChildren(
      ...[["id", card.id], ...card.fields].flatMap(([name, value]) => [
        element("dt", {}, name),
        element("dd", {}, value),
      ]),
    );
    if (!$("zoom").open) $("zoom").showModal();
  }
}

function pictures(card, size) {
  if (!card.pictures.length) return [card.format ?? "No preview"];
  return card.pictures.map((key, side) => {
    const image = element("img", {
      [size === "small" ? "data-source" : "src"]: `picture/${key}/${size}`,
      alt: `${side ? "Back" : "Preview"} of ${card.name}`,
      error: (event) => event.target.replaceWith("No preview"),
    });
    if (size === "small") comingIntoView.observe(image);
    return image;
  });
}

function player(card) {
  // A browser that cannot play the file goes on to the excerpt.
  const sources = ["file", "excerpt"].map((form) => element("source", { src: `recording/${card.key}/${form}` }));
  const poster = card.pictures.length ? `picture/${card.key}/small` : null;
  return element(card.player, { controls: "", preload: "none", poster, "aria-label": `Play ${card.name}` }, ...sources);
}
