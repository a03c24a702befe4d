// The foot of a card in time: its beliefs over the steps. A click on it brings a step into view.

const MOST_PLOTTED_STEPS = 200;
const BAND_HUES = ["accent", "orange", "green", "purple", "danger"];
const BAND_STRENGTHS = [55, 85, 30];

/**
 * The last of several states is grey. The second of two is as faint as the ground of a bar.
 * @param {number} state
 * @param {number} count
 */
function bandColour(state, count) {
  if (state === 1 && count === 2) return "var(--line)";
  if (state && state === count - 1)
    return `color-mix(in srgb, var(--muted) ${BAND_STRENGTHS[0]}%, var(--surface))`;
  const strength = BAND_STRENGTHS[Math.floor(state / BAND_HUES.length) % BAND_STRENGTHS.length];
  return `color-mix(in srgb, var(--${BAND_HUES[state % BAND_HUES.length]}) ${strength}%, var(--surface))`;
}

/**
 * Returns the points of a line across a plot, from heights between 0 and 1.
 * @param {number[]} heights
 */
function lineThrough(heights) {
  const drawnHeights = heights.length > 1 ? heights : [heights[0], heights[0]];
  const last = drawnHeights.length - 1;
  return drawnHeights.map(
    (height, i) => `${((100 * i) / last).toFixed(1)} ${(100 - 100 * height).toFixed(1)}`,
  );
}

/**
 * @param {Copy[]} copies
 * @param {Answer} answer
 */
function bandsOver(copies, answer) {
  const beliefs = copies.map((copy) => answer.beliefs[copy.variable]);
  let bottoms = beliefs.map(() => 0);
  return Array.from(beliefs[0], (_, state) => {
    const tops = bottoms.map((bottom, i) => bottom + beliefs[i][state]);
    const edge = [...lineThrough(tops), ...lineThrough(bottoms).reverse()];
    bottoms = tops;
    return drawn("path", {
      style: `fill: ${bandColour(state, beliefs[0].length)}`,
      d: `M${edge.join(" ")}Z`,
    });
  });
}

/**
 * @param {Copy[]} copies
 * @param {Answer} answer
 */
function meansOver(copies, answer) {
  const means = copies.map((copy) =>
    copy.terms ? expectation(copy.terms, answer.beliefs) : Curve.of(copy, answer).mean,
  );
  const least = Math.min(...means);
  const range = Math.max(...means) - least;
  const isFlat = range <= 1e-4 * Math.abs(least);
  const heights = means.map((mean) => (isFlat ? 0.5 : 0.1 + (0.8 * (mean - least)) / range));
  return [drawn("path", { class: "means", d: `M${lineThrough(heights).join(" ")}` })];
}

/**
 * @param {Session} session
 * @param {Card} card
 * @returns {View}
 */
function courseView(session, card) {
  const last = card.copies.length - 1;
  const count = Math.min(last + 1, MOST_PLOTTED_STEPS);
  const plotted = Array.from(
    { length: count },
    (_, i) => card.copies[Math.round((i * last) / (count - 1 || 1))],
  );
  const name = make("span", "");
  const picture = plot("");
  picture.addEventListener("click", (event) =>
    session.showStep(Math.round(shareAcross(event, picture) * last)),
  );
  return {
    element: make("div", "course", name, picture),
    update() {
      setText(name, `${session.model.time?.stepName} ${session.step}`);
      const shapes = session.hidden.has(card)
        ? []
        : (card.states.length ? bandsOver : meansOver)(plotted, session.answer);
      const mark = drawn("path", { class: "known", d: `M${(100 * session.step) / (last || 1)} 0V100` });
      picture.replaceChildren(...shapes, mark);
    },
  };
}
