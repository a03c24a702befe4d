// The states' rows on a card. Each is a button, with its name, its bar, its figure and its last change.

/** A smaller gain or loss is less than a pixel long. */
const VISIBLE_CHANGE = 0.008;

/** @param {number} change */
function changeInFigures(change) {
  return change ? `${change > 0 ? "▲" : "▼"}${points(change)}` : "";
}

/** A bar. What it has just lost is a dashed outline, what it has gained a deeper part, and its prior a tick. */
class Bar {
  constructor() {
    this.marks = ["lost", "gained", "kept", "tick"].map((name) => make("i", name));
    this.element = make("span", "track", ...this.marks);
    /** @type {(string | null)[]} */
    this.lengths = [];
  }

  /**
   * A guess takes the place of the prior.
   * @param {Session} session
   * @param {number} variable
   * @param {number} state
   * @param {number | undefined} guess
   */
  update(session, variable, state, guess = undefined) {
    const now = session.answer.beliefs[variable][state];
    const isKnown = session.isKnown(variable);
    const before = isKnown ? now : session.before.beliefs[variable][state];
    const prior = session.findings.size && !isKnown ? session.prior.beliefs[variable][state] : null;
    const lost = before - now > VISIBLE_CHANGE ? before : null;
    const gained = now - before > VISIBLE_CHANGE ? now : null;
    this.show([lost, gained, gained === null ? now : before, guess ?? prior]);
    this.element.classList.toggle("guessed", guess !== undefined);
  }

  /**
   * Restyling is most of a click's time, so a mark is touched only if it moves.
   * @param {(number | null)[]} shares A mark without one is hidden.
   */
  show(shares) {
    const lengths = shares.map((share) => (share === null ? null : `${(100 * share).toFixed(1)}%`));
    for (const [i, length] of lengths.entries()) {
      if (length !== this.lengths[i])
        this.marks[i].style.cssText = length ? `display:block;width:${length}` : "";
    }
    this.lengths = lengths;
  }
}

class StateRow {
  /**
   * @param {Session} session
   * @param {Card} card
   * @param {number} state
   */
  constructor(session, card, state) {
    this.session = session;
    this.card = card;
    this.state = state;
    this.bar = new Bar();
    this.figure = make("span", "figure");
    this.aside = make("span", "aside");
    const name = make("span", "name", card.states[state]);
    name.title = card.states[state];
    if (card.hasCourse) name.style.setProperty("--band", bandColour(state, card.states.length));
    this.element = make("button", "state", name, this.bar.element, this.figure, this.aside);
    this.element.type = "button";
    this.element.dataset.state = card.states[state];
    this.element.addEventListener("click", (event) => this.click(event));
    if (!card.isSettable) this.element.setAttribute("aria-disabled", "true");
  }

  /** @param {MouseEvent} event */
  click(event) {
    const canRuleOut = this.card.kind === "chance" && this.card.states.length > 1;
    if (!this.card.isSettable) this.session.refuse(`On this page, ${this.card.label} cannot be set.`);
    else if (event.shiftKey && canRuleOut) this.session.ruleOut(this.card, this.state);
    else this.session.toggle(this.card, this.state);
  }

  /**
   * A decision's option shows its `worth` in place of a percentage.
   * @param {string} worth
   */
  update(worth = "") {
    const { session, card, state, element } = this;
    const { name, label, variable } = session.inView(card);
    const finding = session.findings.get(variable);
    setAttribute(element, "data-node", name);
    if (session.hidden.has(card)) {
      this.conceal();
      return;
    }
    const belief = session.answer.beliefs[variable];
    const guess = session.guesses.get(card)?.[state];
    const change =
      card.kind === "chance" && !session.isKnown(variable) ? session.changeOf(variable, state) : 0;
    const chance = percentOf(belief, state);
    const guessed = guess === undefined ? "" : `${Math.round(100 * guess)}%`;
    this.bar.update(session, variable, state, guess);
    setText(this.figure, worth || chance);
    setText(this.aside, guessed ? `◆${guessed}` : changeInFigures(change));
    this.figure.classList.toggle("long", !worth && chance.length > 8);
    this.aside.classList.toggle("guessed", guessed !== "");
    element.classList.toggle("excluded", finding?.weights[state] === 0);
    setAttribute(element, "data-p", belief[state]);
    setAttribute(element, "aria-pressed", card.isSettable ? knownState(finding) === state : null);
    const spoken = [`${label} = ${card.states[state]}`, chance];
    if (worth) spoken.push(`worth ${worth}`);
    if (guessed) spoken.push(`you guessed ${guessed}`);
    else if (change) spoken.push(`${change > 0 ? "up" : "down"} ${points(change)} points`);
    setAttribute(element, "aria-label", spoken.join(", "));
  }

  conceal() {
    this.bar.show([null, null, null, null]);
    for (const text of [this.figure, this.aside]) setText(text, "");
    for (const name of ["data-p", "aria-label"]) setAttribute(this.element, name, null);
  }
}
