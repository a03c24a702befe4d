// Answers about the model: the beliefs under some findings, and what the decisions are worth.

/** One strategy must beat an earlier one by this share of the stakes, or the difference is only rounding. */
const TIE = 1e-11;

/** @param {number[]} packed */
function unpacked(packed) {
  const table = new Float64Array(packed.reduce((length, number) => length + (number < 0 ? -number : 1), 0));
  let place = 0;
  for (const number of packed) {
    if (number < 0) place -= number;
    else table[place++] = number;
  }
  return table;
}

/**
 * @param {number} size
 * @param {number} state
 */
function certainty(size, state) {
  return Array.from({ length: size }, (_, other) => (other === state ? 1 : 0));
}

/**
 * Returns how large the numbers are that a sum of these terms comes from.
 * @param {Term[]} terms
 */
function stakesOf(terms) {
  return terms.reduce((sum, { amounts }) => sum + Math.max(...amounts.map(Math.abs)), 0);
}

/**
 * Returns the mean of a sum of terms. What cancels is 0, and not noise.
 * @param {Term[]} terms
 * @param {Float64Array[]} beliefs
 */
function expectation(terms, beliefs) {
  let sum = 0;
  for (const { variable, amounts } of terms) {
    for (const [state, amount] of amounts.entries()) sum += amount * beliefs[variable][state];
  }
  return Math.abs(sum) < 1e-13 * stakesOf(terms) ? 0 : sum;
}

class Engine {
  /** @param {Model} model */
  constructor({ program, limits, worth }) {
    const tables = program.tables.map(unpacked);
    this.contraction = new Contraction(program);
    this.arithmetic = program.isExact ? GUARDED : PLAIN;
    this.limits = limits;
    this.worth = worth;
    this.tie = worth ? TIE * stakesOf(worth.terms) : 0;
    this.decisions = program.strategies[0].map(([variable]) => variable);
    this.strategies = program.strategies.map((policies) => {
      const places = new Map(policies);
      return program.tableOf.map((place, variable) => tables[places.get(variable) ?? place]);
    });
  }

  /**
   * Returns the answer under the best of the strategies, or null if the findings are impossible.
   * @param {Findings} findings
   * @returns {Answer | null}
   */
  answer(findings) {
    let best = null;
    const isDecided = this.decisions.every((variable) => findings.get(variable)?.isForced);
    for (const tables of isDecided ? this.strategies.slice(0, 1) : this.strategies) {
      const answer = this.answerUnder(tables, findings);
      if (answer && (!best || answer.worth > best.worth + this.tie)) best = answer;
    }
    return best;
  }

  /**
   * Returns a smallest set of these impossible findings that cannot all be true.
   * @param {Findings} findings
   */
  clash(findings) {
    const kept = new Map(findings);
    for (const [variable, finding] of findings) {
      // A forced node changes the network, so it stays in force during the search.
      if (finding.isForced) continue;
      kept.delete(variable);
      if (this.isPossible(kept)) kept.set(variable, finding);
    }
    return [...kept.values()].filter((finding) => {
      if (!finding.isForced) return true;
      return this.isPossible(new Map([...kept].filter(([variable]) => variable !== finding.variable)));
    });
  }

  /** @param {Findings} findings */
  isPossible(findings) {
    return this.strategies.some((tables) => this.run(tables, findings, false).logarithm > -Infinity);
  }

  /**
   * @param {Float64Array[]} tables
   * @param {Findings} findings
   * @returns {Answer | null}
   */
  answerUnder(tables, findings) {
    const { logarithm, beliefs } = this.run(tables, findings, true);
    if (logarithm === -Infinity) return null;
    if (!this.worth?.caution) return { beliefs, worth: expectation(this.worth?.terms ?? [], beliefs) };
    const { gauges, offset, tolerance } = this.worth.caution;
    const gauged = new Map(findings);
    for (const variable of gauges) {
      gauged.set(variable, { variable, weights: [0, 1], isForced: false, words: "", value: null });
    }
    return { beliefs, worth: offset - tolerance * (this.run(tables, gauged, false).logarithm - logarithm) };
  }

  /**
   * Returns ln P(findings), and any beliefs. If plain floats run out of range, it starts again in logarithms.
   * @param {Float64Array[]} tables
   * @param {Findings} findings
   * @param {boolean} withBeliefs
   */
  run(tables, findings, withBeliefs) {
    const weights = new Map(this.limits);
    for (const finding of findings.values()) weights.set(finding.variable, finding.weights);
    const unforced = tables.map((table, variable) => (findings.get(variable)?.isForced ? null : table));
    /** @param {Arithmetic} arithmetic */
    const attempt = (arithmetic) => {
      const logarithm = this.contraction.forwards(unforced, weights, arithmetic);
      const beliefs = withBeliefs && logarithm > -Infinity ? this.contraction.beliefs(arithmetic) : [];
      return { logarithm, beliefs };
    };
    try {
      return attempt(this.arithmetic);
    } catch (error) {
      if (error instanceof Underflow) return attempt(LOGARITHMIC);
      throw error;
    }
  }
}
