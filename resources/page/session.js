// What the reader has entered, and the answers to it. Views read the session, and call it to change it.

/** @param {Finding[]} findings */
function byVariable(findings) {
  return new Map(findings.map((finding) => [finding.variable, finding]));
}

/**
 * Returns the only state that a finding leaves possible, or −1.
 * @param {Finding | undefined} finding
 */
function knownState(finding) {
  const possible = finding?.weights.filter((weight) => weight > 0) ?? [];
  return finding && possible.length === 1 ? finding.weights.indexOf(possible[0]) : -1;
}

class Session {
  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.engine = new Engine(model);
    /** @type {Map<number, { card: Card, copy: Copy }>} */
    this.owners = new Map(
      model.cards.flatMap((card) => card.copies.map((copy) => [copy.variable, { card, copy }])),
    );
    /** @type {Findings} */
    this.findings = new Map();
    this.prior = /** @type {Answer} */ (this.engine.answer(this.findings));
    this.answer = this.prior;
    /** The answer before the last change, which `lastChange` names. */
    this.before = this.prior;
    this.lastChange = "";
    /**
     * The variables whose findings the last change entered, altered or took back.
     * @type {Set<number>}
     */
    this.changed = new Set();
    /** This says why the last thing that the reader did had no effect, or had more than they asked. */
    this.notice = "";
    /** @type {Scenario | null} */
    this.scenario = null;
    this.step = 0;
    /** @type {Set<Card>} */
    this.hidden = new Set(model.cards.filter((card) => card.isGuessed));
    /**
     * A share for each state, or a quantity's mean. A guess is shown for as long as its findings stand.
     * @type {Map<Card, number[]>}
     */
    this.guesses = new Map();
    /** @type {(() => void)[]} */
    this.listeners = [];
    if (model.findings.length) this.change(byVariable(model.findings), "the findings");
    /** Whether the findings have changed since the page opened. */
    this.isTouched = false;
  }

  announce() {
    for (const listener of this.listeners) listener();
  }

  /** @param {Card} card */
  inView(card) {
    return card.copies[Math.min(this.step, card.copies.length - 1)];
  }

  /** @param {number} step */
  showStep(step) {
    this.step = step;
    this.guesses.clear();
    this.announce();
  }

  /**
   * Observes a state or makes a decision, or takes that back if it is so already.
   * @param {Card} card
   * @param {number} state
   */
  toggle(card, state) {
    const { variable } = this.inView(card);
    if (knownState(this.findings.get(variable)) === state) this.retract(variable);
    else this.enter(this.findingOfState(variable, state));
  }

  /**
   * Rules a state out, or lets it back in.
   * @param {Card} card
   * @param {number} state
   */
  ruleOut(card, state) {
    const { variable, label } = this.inView(card);
    const present = this.findings.get(variable);
    const buildsOn = present && !present.isForced && knownState(present) !== state;
    const weights = card.states.map((_, other) => (buildsOn && !present.weights[other] ? 0 : 1));
    weights[state] = weights[state] ? 0 : 1;
    const excluded = card.states.filter((_, other) => !weights[other]);
    if (!excluded.length) this.retract(variable);
    else if (excluded.length === weights.length - 1)
      this.enter(this.findingOfState(variable, weights.indexOf(1)));
    else
      this.enter({
        variable,
        weights,
        isForced: false,
        words: `${label} ≠ ${excluded.join(", ")}`,
        value: null,
      });
  }

  /**
   * @param {number} variable
   * @param {number} state
   * @returns {Finding}
   */
  findingOfState(variable, state) {
    const { card, copy } = this.owner(variable);
    const words = `${copy.label} = ${card.states[state]}`;
    const weights = certainty(card.states.length, state);
    return { variable, weights, isForced: card.kind === "decision", words, value: null };
  }

  /** @param {number} variable */
  owner(variable) {
    return /** @type {{ card: Card, copy: Copy }} */ (this.owners.get(variable));
  }

  /** @param {Finding} finding */
  enter(finding, warning = "") {
    const findings = new Map(this.findings);
    findings.delete(finding.variable);
    const made = this.waitsFor(finding).flatMap((decision) => this.decide(decision, findings));
    findings.set(finding.variable, finding);
    const choices = listed(made.map((choice) => choice.words));
    const notice = made.length
      ? `That comes after a decision, so the best choice was made first: ${choices}.`
      : "";
    this.change(findings, finding.words, `${notice} ${warning}`.trim());
  }

  /**
   * Returns the decisions that must have been made for a finding to have a probability.
   * @param {Finding} finding
   */
  waitsFor(finding) {
    return finding.isForced ? [] : (this.owner(finding.variable).copy.after ?? []);
  }

  /**
   * Adds the best choice for an open decision to these findings, after those before it, and returns them all.
   * @param {number} decision
   * @param {Findings} findings
   * @returns {Finding[]}
   */
  decide(decision, findings) {
    if (findings.has(decision)) return [];
    const made = (this.owner(decision).copy.after ?? []).flatMap((earlier) => this.decide(earlier, findings));
    const worths = this.optionWorths(decision, findings).map((worth) => worth ?? -Infinity);
    const choice = this.findingOfState(decision, worths.indexOf(Math.max(...worths)));
    findings.set(decision, choice);
    return [...made, choice];
  }

  /**
   * Returns what it is worth to commit to each option now, or null for one that is no longer open.
   * @param {number} decision
   * @param {Findings} findings
   */
  optionWorths(decision, findings = this.findings) {
    const isFinal = [...findings.values()].some((finding) => this.waitsFor(finding).includes(decision));
    return this.owner(decision).card.states.map((_, option) => {
      if (isFinal && option !== knownState(findings.get(decision))) return null;
      const chosen = new Map(findings).set(decision, this.findingOfState(decision, option));
      return this.engine.answer(chosen)?.worth ?? null;
    });
  }

  /**
   * Takes a finding back. With a decision go the findings that came after it.
   * @param {number} variable
   */
  retract(variable) {
    /** @param {Finding} finding */
    const goes = (finding) => finding.variable === variable || this.waitsFor(finding).includes(variable);
    const present = [...this.findings.values()];
    const words = listed(present.filter(goes).map((finding) => finding.words));
    this.change(byVariable(present.filter((finding) => !goes(finding))), `taking back ${words}`);
  }

  /**
   * Returns whether the reader may take a finding back. A decision may have been made on their behalf.
   * @param {Finding} finding
   */
  isReaders(finding) {
    const { card } = this.owner(finding.variable);
    return card.isSettable || (card.kind === "decision" && !this.isAuthors(finding));
  }

  /** @param {Finding} finding */
  isAuthors(finding) {
    return [this.model, ...this.model.scenarios].some(({ findings }) => findings.includes(finding));
  }

  /** Takes back all that the reader may, apart from the decisions that the other findings came after. */
  clear() {
    const present = [...this.findings.values()];
    const needed = present
      .filter((finding) => !this.isReaders(finding))
      .flatMap((finding) => this.waitsFor(finding));
    const kept = present.filter((finding) => !this.isReaders(finding) || needed.includes(finding.variable));
    this.change(byVariable(kept), "clearing the findings");
  }

  /**
   * A worksheet asks its question anew for each scenario.
   * @param {Scenario} scenario
   */
  chooseScenario(scenario) {
    this.change(byVariable(scenario.findings), `the scenario “${scenario.name}”`, "", scenario);
  }

  /**
   * Answers for these findings, unless they are impossible.
   * @param {Findings} findings
   * @param {string} words
   * @param {Scenario | null} scenario
   */
  change(findings, words, notice = "", scenario = null) {
    const answer = this.engine.answer(findings);
    if (!answer) {
      const clash = this.engine.clash(findings).map((finding) => finding.words);
      const verdict =
        ["is impossible in this model", "cannot both be true"][clash.length - 1] ?? "cannot all be true";
      this.refuse(`${listed(clash)} ${verdict}, so nothing was changed.`);
      return;
    }
    this.before = this.answer;
    this.answer = answer;
    const variables = [...this.findings.keys(), ...findings.keys()];
    this.changed = new Set(
      variables.filter((variable) => this.findings.get(variable) !== findings.get(variable)),
    );
    this.findings = findings;
    this.isTouched = true;
    this.lastChange = words;
    this.notice = notice;
    this.scenario = scenario;
    this.guesses.clear();
    if (scenario) this.askAgain();
    else this.announce();
  }

  /** @param {string} reason */
  refuse(reason) {
    this.notice = reason;
    this.announce();
  }

  /**
   * @param {Card} card
   * @param {number[]} guess
   */
  reveal(card, guess) {
    this.hidden.delete(card);
    this.guesses.set(card, guess);
    this.notice = "";
    this.announce();
  }

  askAgain() {
    this.hidden = new Set(this.model.cards.filter((card) => card.isGuessed));
    this.guesses.clear();
    this.announce();
  }

  /**
   * Returns how far the last change moved a state, where rounding counts as 0.
   * @param {number} variable
   * @param {number} state
   */
  changeOf(variable, state) {
    const before = this.before.beliefs[variable];
    const after = this.answer.beliefs[variable];
    // Next to 1 a float has lost the digits that the other states still have.
    const isLikely = before[state] + after[state] > 1;
    const [old, now] = [before, after].map((belief) => (isLikely ? -restOf(belief, state) : belief[state]));
    const rounding = this.model.program.isExact ? 1e-7 : 1e-4;
    return Math.abs(now - old) > rounding * Math.max(Math.abs(old), Math.abs(now)) ? now - old : 0;
  }

  /**
   * Returns whether a variable's finding leaves it a single state.
   * @param {number} variable
   */
  isKnown(variable) {
    return knownState(this.findings.get(variable)) >= 0;
  }
}
