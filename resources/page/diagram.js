// The cards where the author drew them, with the arcs, groups and notes; and zooming and panning.

/** From farther away than the first scale, cards are in large print. The diagram opens at the second or nearer. */
const LARGE_PRINT_SCALE = 0.7;
const LEAST_OPENING_SCALE = 0.42;
const GROUP_ROWS = 4;

/**
 * The arcs into a forced node are drawn as cut.
 * @param {Session} session
 */
function arcsView(session) {
  const { drawing, cards } = session.model;
  const arcs = drawing.arcs.map(([shaft, head, style, child, label, [x, y]]) => {
    const parts = [
      drawn("path", { class: `shaft ${style}`, d: shaft }),
      drawn("path", { class: "head", d: head }),
    ];
    if (label) parts.push(drawn("text", { x, y }, label));
    return { card: child === null ? null : cards[child], element: drawn("g", {}, ...parts) };
  });
  const [width, height] = drawing.size;
  return {
    element: drawn(
      "svg",
      { class: "arcs", width, height, "aria-hidden": "true" },
      ...arcs.map((arc) => arc.element),
    ),
    update() {
      for (const { card, element } of arcs) {
        const finding =
          card && card.kind !== "decision" ? session.findings.get(session.inView(card).variable) : null;
        element.classList.toggle("cut", finding?.isForced ?? false);
      }
    },
  };
}

/**
 * Returns what a closed group says of one member: its finding, its watched belief, or just its name.
 * @param {Session} session
 * @param {number} place
 */
function memberInWords(session, place) {
  const card = session.model.cards[place];
  const copy = session.inView(card);
  const finding = session.findings.get(copy.variable);
  const watch = session.model.watched.find((line) => line.card === place);
  if (finding) return { rank: 0, line: resultLine(finding.words) };
  if (watch) return { rank: 1, line: watchedLines(session, card, watch.state)[0] };
  return { rank: 2, line: make("div", "line muted", make("span", "name", card.label)) };
}

/**
 * A closed group is a card that opens to show its members. In a list, every group is a heading over them.
 * @param {Session} session
 * @param {Drawing["groups"][number]} group
 * @param {HTMLElement[]} members
 * @returns {View}
 */
function groupView(session, { title, colour, box, cards }, members) {
  const contents = make("div", "members", ...members);
  if (!box) return { element: make("div", "group", make("h2", "", title), contents), update() {} };
  contents.style.setProperty("--columns", String(Math.min(Math.ceil(Math.sqrt(cards.length)), 3)));
  const rows = make("div", "rows");
  const count = make("span", "muted", `${cards.length} ${cards.length > 1 ? "nodes" : "node"}`);
  const element = make(
    "details",
    "group closed",
    make("summary", "", make("h2", "", title), count, rows),
    contents,
  );
  element.addEventListener("toggle", () => {
    if (element.open && element.closest(".as-diagram"))
      contents.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  return {
    element: place(element, box, colour),
    update() {
      const ranked = cards.map((card) => memberInWords(session, card)).sort((a, b) => a.rank - b.rank);
      const lines = ranked
        .slice(0, cards.length > GROUP_ROWS ? GROUP_ROWS - 1 : GROUP_ROWS)
        .map(({ line }) => line);
      if (lines.length < cards.length)
        lines.push(make("div", "line muted", `and ${cards.length - lines.length} more`));
      rows.replaceChildren(...lines);
    },
  };
}

class Diagram {
  /**
   * @param {Session} session
   * @param {Map<number, HTMLElement>} cards By their places in the model.
   */
  constructor(session, cards) {
    const { drawing } = session.model;
    this.size = drawing.size;
    this.element = part("stage");
    this.sheet = part("sheet");
    this.scale = 1;
    this.arcs = arcsView(session);
    const groups = drawing.groups.filter((group) => group.cards.some((card) => cards.has(card)));
    const grouped = new Set(groups.flatMap((group) => group.cards));
    this.groups = groups.map((group) => {
      return groupView(
        session,
        group,
        group.cards.flatMap((card) => cards.get(card) ?? []),
      );
    });
    this.sheet.append(
      ...drawing.frames.map(({ title, colour, box }) => place(make("div", "frame", title), box, colour)),
      this.arcs.element,
      ...drawing.notes.map(({ text, box }) => place(make("p", "note", text), box)),
      make(
        "div",
        "members",
        ...[...cards].filter(([card]) => !grouped.has(card)).map(([, element]) => element),
      ),
      ...this.groups.map((group) => group.element),
    );
    this.listen();
  }

  update() {
    this.arcs.update();
    for (const group of this.groups) group.update();
  }

  get isDrawn() {
    return this.element.classList.contains("as-diagram");
  }

  /** @param {boolean} isDrawn Without the drawing, the cards stand in a list. */
  show(isDrawn) {
    this.element.className = isDrawn ? "as-diagram" : "as-list";
    for (const group of this.sheet.querySelectorAll("details")) group.open = !isDrawn;
    if (isDrawn) this.zoomTo(Math.max(this.fittingScale(), LEAST_OPENING_SCALE));
  }

  fittingScale() {
    const { offsetWidth, offsetHeight } = this.element;
    return Math.min((offsetWidth - 2) / this.size[0], (offsetHeight - 2) / this.size[1], 1.15);
  }

  /**
   * Zooms, and keeps a point of the view where it is.
   * @param {number} wish
   */
  zoomTo(wish, x = this.element.clientWidth / 2, y = this.element.clientHeight / 2) {
    const { element, size } = this;
    const scale = Math.min(Math.max(wish, Math.min(this.fittingScale(), 0.3)), 2);
    const left = ((element.scrollLeft + x) * scale) / this.scale - x;
    const top = ((element.scrollTop + y) * scale) / this.scale - y;
    this.scale = scale;
    const room = /** @type {HTMLElement} */ (this.sheet.parentElement);
    room.style.cssText = `--scale:${scale};--sheet-width:${size[0]}px;--sheet-height:${size[1]}px`;
    element.classList.toggle("far", scale < LARGE_PRINT_SCALE);
    element.scrollTo(left, top);
  }

  /** @param {HTMLElement} card */
  visit(card) {
    const group = card.closest("details");
    this.closeGroupsBesides(card);
    if (group) group.open = true;
    if (this.isDrawn && this.scale < LEAST_OPENING_SCALE) this.zoomTo(1);
    card.scrollIntoView({ block: "nearest", inline: "nearest" });
    card.focus({ preventScroll: true });
  }

  listen() {
    const { element } = this;
    part("zoom-in").addEventListener("click", () => this.zoomTo(this.scale * 1.3));
    part("zoom-out").addEventListener("click", () => this.zoomTo(this.scale / 1.3));
    part("zoom-fit").addEventListener("click", () => this.zoomTo(this.fittingScale()));
    element.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    element.addEventListener("click", (event) =>
      this.closeGroupsBesides(/** @type {Element} */ (event.target)),
    );
    element.addEventListener(
      "keydown",
      (event) => event.key === "Escape" && this.closeGroupsBesides(element),
    );
    // Fingers scroll by themselves, so only the mouse has to drag.
    element.addEventListener("pointerdown", (event) => {
      const isOnCard = /** @type {Element} */ (event.target).closest(".card, .closed");
      if (this.isDrawn && event.pointerType === "mouse" && !isOnCard)
        element.setPointerCapture(event.pointerId);
    });
    element.addEventListener("pointermove", (event) => {
      if (event.pointerType === "mouse" && element.hasPointerCapture(event.pointerId)) {
        element.scrollBy(-event.movementX, -event.movementY);
      }
    });
  }

  /**
   * An opened group lies over its neighbours, so it closes as soon as the reader turns elsewhere.
   * @param {Element} target
   */
  closeGroupsBesides(target) {
    if (!this.isDrawn) return;
    for (const group of this.sheet.querySelectorAll("details")) {
      if (!group.contains(target)) group.open = false;
    }
  }

  /** @param {WheelEvent} event */
  wheel(event) {
    if (!this.isDrawn || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    const { left, top } = this.element.getBoundingClientRect();
    const turn = Math.min(Math.max(event.deltaY, -25), 25);
    this.zoomTo(this.scale * Math.exp(-turn / 120), event.clientX - left, event.clientY - top);
  }
}
