// Numbers and ranges as a reader types them, and the findings that they make for a quantity.

/** A value with less of the prior's chance than this beyond it has only wide intervals around it. */
const FAR_TAIL = 0.005;

/**
 * Returns the number in a text, or NaN. Thousands may be grouped only in threes, so that 3,5 is never 35.
 * @param {string} text
 */
function readNumber(text) {
  const group = notation.group.trim();
  const match = /^([-+]?)([^eE]*)([eE][-+]?\d+)?$/.exec(text.replace(/\s/g, "").replace("−", "-"));
  if (!match) return Number.NaN;
  const [, sign, digits, exponent = ""] = match;
  const [whole, decimals = "", ...rest] = digits.split(notation.point);
  const parts = group ? whole.split(group) : [whole];
  const isGrouped = /^[1-9]\d{0,2}$/.test(parts[0]) && parts.slice(1).every((each) => each.length === 3);
  if (rest.length || (parts.length > 1 && !isGrouped) || !/^\d+$/.test(parts.join("") + decimals))
    return Number.NaN;
  const number = Number(`${sign}${parts.join("")}.${decimals}${exponent}`);
  return Number.isFinite(number) ? number : Number.NaN;
}

/**
 * Returns the range in a text such as >190, <=5 or 180..200, or null. It holds what is above `low`, up to `high`.
 * @param {string} text
 */
function readRange(text) {
  const beyond = /^([<>≤≥])(=?)(.*)$/.exec(text);
  const ends = (beyond ? [beyond[3]] : text.split(/\.\.| to /)).map(readNumber);
  if (ends.some(Number.isNaN)) return null;
  const [first, second] = ends;
  const slack = 1e-9 * Math.max(...ends.map(Math.abs)) + Number.MIN_VALUE;
  if (!beyond) {
    const words = `between ${figure(first, 8)} and ${figure(second ?? 0, 8)}`;
    return ends.length === 2 && first < second ? { low: first - slack, high: second + slack, words } : null;
  }
  const isStrict = "<>".includes(beyond[1]) && !beyond[2];
  const inwards = isStrict ? slack : -slack;
  if (">≥".includes(beyond[1])) {
    return { low: first + inwards, high: Infinity, words: `${isStrict ? ">" : "≥"} ${figure(first, 8)}` };
  }
  return { low: -Infinity, high: first - inwards, words: `${isStrict ? "<" : "≤"} ${figure(first, 8)}` };
}

/**
 * Enters a value of a quantity, which stands for the cell that holds it.
 * @param {Session} session
 * @param {Card} card
 * @param {number} value
 */
function enterValue(session, card, value) {
  const copy = /** @type {Required<Copy>} */ (session.inView(card));
  const { lows, highs } = copy.grid;
  const slack = 1e-9 * Math.abs(value);
  const allowed = withinLimits(
    session,
    copy,
    lows.map((low, cell) => Number(low - slack <= value && value <= highs[cell] + slack)),
  );
  const cells = [...lows.keys()].filter((cell) => allowed[cell]);
  // A single value has a cell of its own, between two intervals that touch it.
  const cell = cells.find((each) => lows[each] === highs[each]) ?? cells[0];
  const below = Curve.of(copy, session.prior).chanceWithin(-Infinity, value);
  const isFar = lows[cell] < highs[cell] && Math.min(below, 1 - below) < FAR_TAIL;
  const words = `${copy.label} = ${withUnit(figure(value, 8), card.unit)}`;
  const finding = {
    variable: copy.variable,
    weights: certainty(lows.length, cell),
    isForced: card.kind === "constant",
    words,
    value,
  };
  enterOnGrid(
    session,
    finding,
    isFar ? `${words} is an unusual value, for which this page's figures are rougher.` : "",
  );
}

/**
 * Enters what was typed for a quantity: a value, a range, or nothing to take its finding back.
 * @param {Session} session
 * @param {Card} card
 * @param {string} text
 */
function enterTyped(session, card, text) {
  const copy = /** @type {Required<Copy>} */ (session.inView(card));
  const { variable, grid, label } = copy;
  const typed = (
    card.unit && text.trim().endsWith(card.unit) ? text.trim().slice(0, -card.unit.length) : text
  ).trim();
  const range = readRange(typed);
  if (range) {
    const shares = grid.lows.map((_, cell) => shareWithin(grid, cell, range.low, range.high));
    const words = `${label} ${withUnit(range.words, card.unit)}`;
    enterOnGrid(session, {
      variable,
      weights: withinLimits(session, copy, shares),
      isForced: false,
      words,
      value: null,
    });
  } else if (!Number.isNaN(readNumber(typed))) {
    enterValue(session, card, readNumber(typed));
  } else if (text.trim()) {
    session.refuse(
      `“${text}” was not entered. Type a number such as ${figure(1234.5, 8)}, or a range such as >10 or 10..20.`,
    );
  } else if (session.findings.has(variable)) {
    session.retract(variable);
  }
}

/**
 * @param {Session} session
 * @param {Copy} copy
 * @param {number[]} weights
 */
function withinLimits(session, copy, weights) {
  const limits = new Map(session.model.limits).get(copy.variable);
  return weights.map((weight, cell) => weight * (limits?.[cell] ?? 1));
}

/**
 * @param {Session} session
 * @param {Finding} finding
 */
function enterOnGrid(session, finding, warning = "") {
  if (finding.weights.some((weight) => weight > 0)) session.enter(finding, warning);
  else session.refuse(`${finding.words} is not among the values that this page can answer for.`);
}
