// Two ways to hold probabilities. The contraction is written once, against either.

/** A product of two numbers that are no smaller than this cannot underflow. */
const SMALLEST_TRUSTED = 1e-150;

class Underflow extends Error {}

/**
 * @param {Float64Array} values
 * @returns {number}
 */
function largestOf(values) {
  let largest = -Infinity;
  for (let i = 0; i < values.length; i++) {
    if (values[i] > largest) largest = values[i];
  }
  return largest;
}

/**
 * Plain floats are fast, and let the tiniest chances become 0.
 * @type {Arithmetic}
 */
const PLAIN = {
  encode: (p) => p,
  decode: (x) => x,
  times: (x, y) => x * y,
  multiply(out, x, y, { batch, rows, inner, columns, xRow, xInner, yInner, yColumn }) {
    out.fill(0);
    for (let k = 0; k < batch; k++) {
      for (let i = 0; i < rows; i++) {
        const row = (k * rows + i) * columns;
        for (let s = 0; s < inner; s++) {
          const factor = x[k * rows * inner + i * xRow + s * xInner];
          if (factor === 0) continue;
          const start = k * inner * columns + s * yInner;
          for (let j = 0; j < columns; j++) out[row + j] += factor * y[start + j * yColumn];
        }
      }
    }
  },
  rescale(values) {
    const largest = largestOf(values);
    if (largest > 0) {
      for (let i = 0; i < values.length; i++) values[i] /= largest;
    }
    return Math.log(largest);
  },
};

/**
 * The same, but it throws Underflow before anything that is possible could be lost.
 * @type {Arithmetic}
 */
const GUARDED = {
  ...PLAIN,
  rescale(values) {
    const logarithm = PLAIN.rescale(values);
    for (let i = 0; i < values.length; i++) {
      if (values[i] > 0 && values[i] < SMALLEST_TRUSTED) throw new Underflow();
    }
    return logarithm;
  },
};

/**
 * Returns ln(exp(x) + exp(y)).
 * @param {number} x
 * @param {number} y
 */
function addLogarithms(x, y) {
  const larger = Math.max(x, y);
  return larger === -Infinity ? larger : larger + Math.log1p(Math.exp(-Math.abs(x - y)));
}

/**
 * Logarithms are slower, and right for any number of findings.
 * @type {Arithmetic}
 */
const LOGARITHMIC = {
  encode: Math.log,
  // What is possible must never come out as 0.
  decode: (x) => (x === -Infinity ? 0 : Math.max(Math.exp(x), 1e-300)),
  times: (x, y) => x + y,
  multiply(out, x, y, { batch, rows, inner, columns, xRow, xInner, yInner, yColumn }) {
    out.fill(-Infinity);
    for (let k = 0; k < batch; k++) {
      for (let i = 0; i < rows; i++) {
        const row = (k * rows + i) * columns;
        for (let s = 0; s < inner; s++) {
          const factor = x[k * rows * inner + i * xRow + s * xInner];
          const start = k * inner * columns + s * yInner;
          for (let j = 0; j < columns; j++) {
            out[row + j] = addLogarithms(out[row + j], factor + y[start + j * yColumn]);
          }
        }
      }
    }
  },
  rescale(values) {
    const largest = largestOf(values);
    if (largest > -Infinity) {
      for (let i = 0; i < values.length; i++) values[i] -= largest;
    }
    return largest;
  },
};
