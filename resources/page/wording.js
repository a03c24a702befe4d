// Numbers and lists as people read them, in the editor's own style (bayesgui/wording.py).

const NAMED_POWERS = /** @type {const} */ ([
  [6, "a million"],
  [9, "a billion"],
  [12, "a trillion"],
]);
const notation = { point: ".", group: "," };

/** @param {string} number */
function localised(number) {
  return number
    .replace(/[.,]/g, (mark) => (mark === "." ? notation.point : notation.group))
    .replace(/^-/, "−");
}

/**
 * Returns the power of ten of a number's first digit, once it is rounded to two.
 * @param {number} number
 */
function powerOf(number) {
  return Number(number.toExponential(1).split("e")[1]);
}

/**
 * Writes a number with this many decimals. A tie goes to the even figure, so that two states add up to 100.
 * @param {number} number
 * @param {number} decimals
 */
function withDecimals(number, decimals) {
  const scaled = Number((number * 10 ** decimals).toPrecision(12));
  const isTie = Math.abs(scaled % 1) === 0.5;
  const rounded = isTie ? 2 * Math.round(scaled / 2) : Math.round(scaled);
  return (rounded / 10 ** decimals).toFixed(decimals);
}

/** @param {number} power */
function powerOfTen(power) {
  return `10${String(power).replace(/./g, (digit) => "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"["-0123456789".indexOf(digit)])}`;
}

/**
 * Writes a very small share as in "3.2 in a million".
 * @param {number} share
 */
function frequency(share) {
  const own = powerOf(share);
  const [power, name] = NAMED_POWERS.find(([named]) => own >= -named) ?? [-own, powerOfTen(-own)];
  const count = Number(`${share.toExponential(1).split("e")[0]}e${own + power}`);
  return `${localised(own + power ? count.toFixed(0) : count.toFixed(1))} in ${name}`;
}

/**
 * Writes a probability as in 32.2%, 0.0041% or 99.67%. `rest` is 1 − p, which a float next to 1 has lost.
 * @param {number} p
 * @param {number} rest
 */
function percent(p, rest) {
  if (p <= 0) return "0%";
  if (rest <= 0) return "100%";
  const least = Math.min(p, rest);
  const power = powerOf(least);
  if (power < -5) return p < rest ? frequency(least) : `all but ${frequency(least)}`;
  const decimals = Math.max(-power - 1, 1);
  const shown = withDecimals(100 * least, decimals);
  return `${localised(p < rest ? shown : (100 - Number(shown)).toFixed(decimals))}%`;
}

/**
 * Returns the chance of any state but this one.
 * @param {Float64Array} belief
 * @param {number} state
 */
function restOf(belief, state) {
  if (belief[state] <= 0.5) return 1 - belief[state];
  return belief.reduce((sum, p, other) => (other === state ? sum : sum + p), 0);
}

/**
 * @param {Float64Array} belief
 * @param {number} state
 */
function percentOf(belief, state) {
  return percent(belief[state], restOf(belief, state));
}

/**
 * Writes the size of a change in percentage points: 25.7, 0.33, 0.0041 or 3.2×10⁻⁷.
 * @param {number} change
 */
function points(change) {
  const size = 100 * Math.abs(change);
  const power = powerOf(size);
  if (power >= -4) return localised(withDecimals(size, Math.max(1 - power, 1)));
  return `${localised(size.toExponential(1).split("e")[0])}×${powerOfTen(power)}`;
}

/**
 * Writes a number to this many significant digits, but keeps all that stand before the decimal mark.
 * @param {number} number
 * @param {number} digits
 */
function figure(number, digits) {
  const size = Math.abs(number);
  if (size >= 1e16 || (size > 0 && size < 1e-6))
    return localised(Number(number.toPrecision(digits)).toExponential());
  const precision =
    size >= 10 ** (digits - 1) ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits };
  return localised((number + 0).toLocaleString("en", precision));
}

/**
 * Writes a value of a quantity, down to the second digit of its spread.
 * @param {number} value
 * @param {number} spread
 */
function onScale(value, spread) {
  if (!(spread > 1e-9 * Math.abs(value))) return figure(value, 8);
  const first = powerOf(spread);
  const place = first < 2 ? first - 1 : first - 2;
  const rounded = Math.round(value / 10 ** place) * 10 ** place + 0;
  if (place < -6 || place > 12) return figure(rounded, 6);
  const decimals = Math.max(-place, 0);
  return localised(
    rounded.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals }),
  );
}

/**
 * @param {string} number
 * @param {string} unit
 */
function withUnit(number, unit) {
  return unit ? `${number}\u00a0${unit}` : number;
}

/**
 * Writes items as "a, b and c".
 * @param {string[]} items
 */
function listed(items) {
  return items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : items.join("");
}

/** @param {string} text */
function capitalised(text) {
  return text.slice(0, 1).toUpperCase() + text.slice(1);
}
