// The belief in a quantity: its figures, and its curve.

/** An axis leaves out this much of the chance at either end. */
const UNSHOWN_TAIL = 0.002;

/**
 * Returns how much of a cell lies above `low`, and no higher than `high`.
 * @param {Grid} grid
 * @param {number} cell
 * @param {number} low
 * @param {number} high
 */
function shareWithin(grid, cell, low, high) {
  const [start, end] = [grid.lows[cell], grid.highs[cell]];
  if (start === end) return Number(low < start && start <= high);
  return Math.max(Math.min(end, high) - Math.max(start, low), 0) / (end - start);
}

class Curve {
  /**
   * @param {Grid} grid
   * @param {Float64Array} chances
   */
  constructor(grid, chances) {
    this.grid = grid;
    this.chances = chances;
    this.mean = chances.reduce((sum, p, cell) => sum + p * grid.means[cell], 0);
    const square = (/** @type {number} */ cell) => (grid.means[cell] - this.mean) ** 2 + grid.variances[cell];
    this.sd = Math.sqrt(chances.reduce((sum, p, cell) => sum + p * square(cell), 0));
  }

  /**
   * @param {Copy} copy
   * @param {Answer} answer
   */
  static of(copy, answer) {
    return new Curve(/** @type {Grid} */ (copy.grid), answer.beliefs[copy.variable]);
  }

  /**
   * Returns the chance of a value above the first of these, and no more than the second.
   * @param {number} low
   * @param {number} high
   */
  chanceWithin(low, high) {
    return this.chances.reduce((sum, p, cell) => sum + p * shareWithin(this.grid, cell, low, high), 0);
  }

  /** @param {number} share */
  quantile(share) {
    const { lows, highs } = this.grid;
    let below = 0;
    for (const [cell, p] of this.chances.entries()) {
      if (p > 0 && below + p >= share) return lows[cell] + ((highs[cell] - lows[cell]) * (share - below)) / p;
      below += p;
    }
    return highs[highs.length - 1];
  }

  /**
   * Returns the largest difference in the chance of "at most x", which compares with a change in a state.
   * @param {Curve} other
   */
  distanceTo(other) {
    let difference = 0;
    let largest = 0;
    for (const [cell, p] of this.chances.entries()) {
      difference += p - other.chances[cell];
      largest = Math.max(largest, Math.abs(difference));
    }
    return largest;
  }

  /** @param {string} unit */
  summary(unit) {
    const spread = this.sd > 1e-9 * Math.abs(this.mean) ? ` ± ${onScale(this.sd, this.sd)}` : "";
    return withUnit(`${onScale(this.mean, this.sd)}${spread}`, unit);
  }

  /** Returns the points of the density, and those of the single values' chances. */
  outline() {
    const { lows, highs, means } = this.grid;
    const cells = [...this.chances.keys()];
    const intervals = cells.filter((cell) => lows[cell] < highs[cell]);
    const density = intervals.map((cell) => [means[cell], this.chances[cell] / (highs[cell] - lows[cell])]);
    const spikes = cells.filter((cell) => lows[cell] === highs[cell] && this.chances[cell] > 1e-4);
    return { density, spikes: spikes.map((cell) => [means[cell], this.chances[cell]]) };
  }
}

/**
 * Writes the chance beyond a card's threshold. The intervals cover the far tails only coarsely.
 * @param {Card} card
 * @param {Curve} curve
 */
function tailInWords({ threshold }, curve) {
  if (!threshold) return "";
  const inside = curve.chanceWithin(threshold.low, threshold.high);
  if (inside < 0.001) return `${threshold.words}: <${localised("0.1")}%`;
  if (inside > 0.999) return `${threshold.words}: >${localised("99.9")}%`;
  return `${threshold.words}: ${percent(inside, 1 - inside)}`;
}

/** A quantity's curve over the one before the last change, on an axis that also holds its prior. */
class CurvePlot {
  /**
   * @param {Session} session
   * @param {Card} card
   */
  constructor(session, card) {
    this.session = session;
    this.card = card;
    this.picture = plot("curve");
    this.ends = [make("span", "least"), make("span", "most")];
    this.element = make("div", "plot", this.picture, ...this.ends);
    this.low = 0;
    this.high = 1;
  }

  update() {
    const { session, card } = this;
    const copy = session.inView(card);
    const [prior, before, now] = [session.prior, session.before, session.answer].map((each) =>
      Curve.of(copy, each),
    );
    this.fitAxis([prior, now]);
    const value = session.findings.get(copy.variable)?.value ?? null;
    const shapes = value === null ? this.curves(now, before) : [this.upright(value, "known")];
    const guess = session.guesses.get(card);
    if (guess) shapes.push(this.upright(guess[0], "guessed"));
    this.picture.replaceChildren(...shapes);
    setText(this.ends[0], figure(this.low, 10));
    setText(this.ends[1], withUnit(figure(this.high, 10), card.unit));
  }

  /** @param {Curve[]} curves */
  fitAxis(curves) {
    const low = Math.min(...curves.map((curve) => curve.quantile(UNSHOWN_TAIL)));
    const high = Math.max(...curves.map((curve) => curve.quantile(1 - UNSHOWN_TAIL)));
    const width = high - low || Math.abs(high) || 1;
    const round = 10 ** Math.floor(Math.log10(width / 3));
    this.low = Math.floor(low / round) * round;
    this.high = Math.max(Math.ceil(high / round) * round, this.low + round);
  }

  /**
   * Returns a round value at this share of the axis.
   * @param {number} share
   */
  valueAt(share) {
    const copy = this.session.inView(this.card);
    const value = this.low + share * (this.high - this.low);
    const { density, spikes } = Curve.of(copy, this.session.prior).outline();
    if (!density.length) {
      return spikes.map(([at]) => at).reduce((a, b) => (Math.abs(b - value) < Math.abs(a - value) ? b : a));
    }
    const round = 10 ** Math.floor(Math.log10((this.high - this.low) / 40));
    return Number((Math.round(value / round) * round).toPrecision(12));
  }

  /** @param {number} value */
  x(value) {
    return Math.min(Math.max((100 * (value - this.low)) / (this.high - this.low), -1e4), 1e4).toFixed(2);
  }

  /**
   * @param {number} value
   * @param {string} className
   */
  upright(value, className) {
    return drawn("path", { class: className, d: `M${this.x(value)} 100V22` });
  }

  /**
   * @param {Curve} now
   * @param {Curve} before
   */
  curves(now, before) {
    const own = now.outline();
    const showsBefore = now.distanceTo(before) > 0.005 && before.sd > now.sd / 5;
    const earlier = showsBefore ? before.outline().density : [];
    const inSight = [...own.density, ...earlier].filter(([at]) => this.low <= at && at <= this.high);
    const peak = Math.max(...inSight.map(([, height]) => height), 1e-300);
    const spiked = own.spikes.reduce((sum, [, chance]) => sum + chance, 0);
    // Single values that hold most of the chance must tower over the curve.
    const fullHeight = 96 * Math.min((1 - spiked) / spiked, 1);
    const tallest = Math.max(...own.spikes.map(([, chance]) => chance));
    /** @param {number[][]} density */
    const path = (density) => {
      const line = density.map(
        ([at, height]) => `${this.x(at)} ${(100 - fullHeight * Math.min(height / peak, 2)).toFixed(1)}`,
      );
      return line.length ? `M${this.x(density[0][0])} 100L${line.join(" ")}V100` : "";
    };
    const spikes = own.spikes.map(
      ([at, chance]) => `M${this.x(at)} 100v${((-96 * chance) / tallest).toFixed(1)}`,
    );
    const limits = this.card.threshold ? [this.card.threshold.low, this.card.threshold.high] : [];
    return [
      drawn("path", { class: "now", d: path(own.density) }),
      drawn("path", { class: "spikes", d: spikes.join("") }),
      drawn("path", { class: "before", d: path(earlier) }),
      ...limits.map((limit) => this.upright(limit, "threshold")),
    ];
  }
}
