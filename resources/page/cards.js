// A node's card, for each kind of node.

/**
 * Writes an amount of utility, with fewer digits where it rests on intervals.
 * @param {Session} session
 * @param {number} worth
 */
function amount(session, worth, moreDigits = 0) {
  if (session.model.program.isExact) return figure(worth, 4 + moreDigits);
  return figure(Number(worth.toPrecision(3 + moreDigits)), 3 + moreDigits);
}

/**
 * Writes utilities to compare, with up to two more digits to tell them apart. Null is a dash.
 * @param {Session} session
 * @param {(number | null)[]} worths
 */
function amounts(session, worths) {
  const versions = [0, 1, 2].map((more) =>
    worths.map((worth) => (worth === null ? "–" : amount(session, worth, more))),
  );
  return versions.reduce((best, texts) => (new Set(texts).size > new Set(best).size ? texts : best));
}

/**
 * @param {Session} session
 * @param {Card} card
 * @returns {View}
 */
function statesView(session, card) {
  const rows = card.states.map((_, state) => new StateRow(session, card, state));
  const footer = make("p", "footer");
  const grid = {
    lows: card.spans.map(([low]) => low),
    highs: card.spans.map(([, high]) => high),
    means: card.spans.map(([low, high]) => (low + high) / 2),
    variances: card.spans.map(([low, high]) => (high - low) ** 2 / 12),
  };
  return {
    element: make("div", "body", ...rows.map((row) => row.element), footer),
    update() {
      for (const row of rows) row.update();
      if (!card.spans.length) return;
      const { mean, sd } = new Curve(grid, session.answer.beliefs[session.inView(card).variable]);
      setText(footer, session.hidden.has(card) ? "" : `mean ${figure(mean, 4)} · sd ${figure(sd, 3)}`);
    },
  };
}

/**
 * Says what is best for a decision, and claims that only where the options' worths bear it out.
 * @param {Session} session
 * @param {Card} card
 * @param {(number | null)[]} worths
 */
function adviceInWords(session, card, worths) {
  const { variable } = session.inView(card);
  if (session.findings.has(variable)) return "decided";
  const most = Math.max(...worths.map((worth) => worth ?? -Infinity));
  const gain = most - session.answer.worth;
  if (gain > session.engine.tie) return `better to choose ${card.states[worths.indexOf(most)]}`;
  const always = session.answer.beliefs[variable].findIndex((p) => p > 1 - 1e-9);
  if (always >= 0) return `${worths.length ? "best" : "the policy"}: ${card.states[always]}`;
  const isTie = gain >= -session.engine.tie || !session.model.worth;
  return isTie ? "no single best option" : "depends on what is seen first";
}

/**
 * @param {Session} session
 * @param {Card} card
 * @returns {View}
 */
function decisionView(session, card) {
  const rows = card.states.map((_, state) => new StateRow(session, card, state));
  const { worth } = session.model;
  const figures = worth?.caution ? "cert. equiv." : "exp. utility";
  const captions = make("p", "captions", make("span", "", "bar: how often chosen"));
  if (worth?.pricesOptions) captions.append(make("span", "", figures));
  const footer = make("p", "footer");
  return {
    element: make("div", "body", ...rows.map((row) => row.element), captions, footer),
    update() {
      const { variable } = session.inView(card);
      const worths = worth?.pricesOptions ? session.optionWorths(variable) : [];
      const texts = amounts(session, worths);
      for (const [option, row] of rows.entries()) row.update(texts[option]);
      setText(footer, adviceInWords(session, card, worths));
    },
  };
}

/**
 * @param {Session} session
 * @param {Card} card
 * @returns {View}
 */
function utilityView(session, card) {
  const element = make("p", "body expected");
  const total = make("span", "footer");
  const expected = make("span", "");
  element.append(expected, total);
  /** @param {Copy} copy */
  const meanOf = (copy) => expectation(copy.terms ?? [], session.answer.beliefs);
  return {
    element,
    update() {
      const copy = session.inView(card);
      setText(expected, `expected ${withUnit(amount(session, meanOf(copy)), card.unit)}`);
      setAttribute(element, "data-utility", copy.name);
      setAttribute(element, "data-mean", meanOf(copy));
      if (!card.hasCourse) return;
      const sum = card.copies.reduce((sum, each) => sum + meanOf(each), 0);
      setText(total, `total ${withUnit(amount(session, sum), card.unit)}`);
    },
  };
}

/**
 * Returns a quantity's value if it has been entered, and otherwise its mean and spread.
 * @param {Session} session
 * @param {Card} card
 * @param {Copy} copy
 */
function quantityInWords(session, card, copy = session.inView(card)) {
  const value = session.findings.get(copy.variable)?.value ?? null;
  return value === null
    ? Curve.of(copy, session.answer).summary(card.unit)
    : withUnit(figure(value, 8), card.unit);
}

/**
 * @param {Session} session
 * @param {Card} card
 * @returns {View}
 */
function quantityView(session, card) {
  const curve = new CurvePlot(session, card);
  const summary = make("p", "summary");
  const tail = make("p", "tail");
  const field = numberField(`The value of ${card.label} ${card.unit}`, "value");
  const element = make("div", "body", summary, tail, curve.element);
  if (card.isSettable) {
    element.append(field);
    curve.picture.addEventListener("click", (event) => {
      enterValue(session, card, curve.valueAt(shareAcross(event, curve.picture)));
    });
    field.addEventListener("change", () => enterTyped(session, card, field.value));
  }
  return {
    element,
    update() {
      const copy = session.inView(card);
      const isHidden = session.hidden.has(card);
      const now = Curve.of(copy, session.answer);
      const value = session.findings.get(copy.variable)?.value ?? null;
      const guess = session.guesses.get(card);
      setAttribute(element, "data-quantity", copy.name);
      setAttribute(element, "data-mean", isHidden ? null : (value ?? now.mean));
      setAttribute(element, "data-sd", isHidden ? null : value === null ? now.sd : 0);
      setText(summary, isHidden ? "" : quantityInWords(session, card));
      if (guess) setText(tail, `you guessed ${figure(guess[0], 8)}`);
      else setText(tail, isHidden || value !== null ? "" : tailInWords(card, now));
      field.value = value === null ? "" : figure(value, 12);
      if (!isHidden) curve.update();
    },
  };
}

/**
 * @param {Session} session
 * @param {Card} card
 * @returns {View}
 */
function constantView(session, card) {
  const copy = card.copies[0];
  const values = copy.grid?.means ?? [];
  const own = session.prior.beliefs[copy.variable].indexOf(largestOf(session.prior.beliefs[copy.variable]));
  const element = make("p", "body expected");
  if (!card.isSettable) {
    return { element, update: () => setText(element, quantityInWords(session, card)) };
  }
  const options = values.map((value) => make("option", "", withUnit(figure(value, 8), card.unit)));
  const list = make("select", "", ...options);
  list.setAttribute("aria-label", card.label);
  list.addEventListener("change", () => {
    if (list.selectedIndex === own) session.retract(session.inView(card).variable);
    else enterValue(session, card, values[list.selectedIndex]);
  });
  element.append(list);
  return {
    element,
    update() {
      const chosen = knownState(session.findings.get(session.inView(card).variable));
      list.selectedIndex = chosen < 0 ? own : chosen;
    },
  };
}

const BODIES = {
  chance: statesView,
  decision: decisionView,
  utility: utilityView,
  quantity: quantityView,
  constant: constantView,
};

/**
 * @param {Session} session
 * @param {Card} card
 */
function badgeOf(session, card) {
  const finding = session.findings.get(session.inView(card).variable);
  if (!finding) return card.isSettable && session.model.marksSettable ? "you can set this" : "";
  if (card.kind === "decision") return "";
  if (card.kind === "constant") return "changed";
  if (finding.isForced) return "forced";
  return knownState(finding) < 0 ? "narrowed" : "observed";
}

/**
 * @param {Session} session
 * @param {Card} card
 * @param {Box | null} box
 * @returns {View}
 */
function cardView(session, card, box) {
  const parts = [BODIES[card.kind](session, card)];
  if (card.isGuessed) parts.push(guessView(session, card));
  if (card.hasCourse) parts.push(courseView(session, card));
  const title = make("h3", "", card.label);
  title.title = card.label;
  const badge = make("span", "badge");
  const element = make("div", `card ${card.kind}`, title, badge, ...parts.map((each) => each.element));
  element.tabIndex = -1;
  element.setAttribute("role", "group");
  element.setAttribute("aria-label", card.label);
  element.style.setProperty("--names", `${card.nameWidth}px`);
  element.classList.toggle("compact", card.isCompact && !card.isGuessed);
  element.classList.toggle("settable", card.isSettable);
  // The editor's cards are as wide as their titles need, up to a limit.
  element.classList.toggle("wordy", card.label.length > 34);
  return {
    element: place(element, box, card.colour),
    update() {
      const { variable } = session.inView(card);
      setText(badge, badgeOf(session, card));
      badge.classList.toggle("offer", !session.findings.has(variable));
      element.classList.toggle("known", session.isKnown(variable));
      element.classList.toggle("concealed", session.hidden.has(card));
      for (const each of parts) each.update();
    },
  };
}
