// Carries out the editor's plan. Forwards gives P(evidence); backwards, its derivatives, and so every belief.

/** @param {number[]} numbers */
function productOf(numbers) {
  return numbers.reduce((product, number) => product * number, 1);
}

/**
 * Returns, for each cell of a transposed tensor, its place in the tensor itself.
 * @param {number[]} shape
 * @param {number[]} axes
 */
function transposedPlaces(shape, axes) {
  let places = new Int32Array(1);
  for (const axis of axes) {
    const size = shape[axis];
    const stride = productOf(shape.slice(axis + 1));
    const longer = new Int32Array(places.length * size);
    for (let i = 0; i < places.length; i++) {
      for (let state = 0; state < size; state++) longer[i * size + state] = places[i] + state * stride;
    }
    places = longer;
  }
  return places;
}

/** A tensor, with its slope. Its one step sees both through `operand` and `operandSlope`, as matrices. */
class Tensor {
  /** @param {number[]} shape */
  constructor(shape) {
    this.shape = shape;
    this.value = new Float64Array(productOf(shape));
    this.slope = new Float64Array(this.value.length);
    this.operand = this.value;
    this.operandSlope = this.slope;
    this.places = new Int32Array(0);
    this.needsSlope = false;
  }

  /** @param {number[] | null} axes */
  transposeBy(axes) {
    if (!axes) return;
    this.places = transposedPlaces(this.shape, axes);
    this.operand = new Float64Array(this.value.length);
    this.operandSlope = new Float64Array(this.value.length);
  }

  gatherOperand() {
    const { places, operand, value } = this;
    for (let i = 0; i < places.length; i++) operand[i] = value[places[i]];
  }

  scatterSlope() {
    const { places, slope, operandSlope } = this;
    for (let i = 0; i < places.length; i++) slope[places[i]] = operandSlope[i];
  }

  /**
   * Returns the posterior of one axis. A tensor times its slope is in proportion to its variables' joint one.
   * @param {number} axis
   * @param {Arithmetic} arithmetic
   */
  marginal(axis, arithmetic) {
    const joint = this.value.map((value, i) => arithmetic.times(value, this.slope[i]));
    (arithmetic === GUARDED ? PLAIN : arithmetic).rescale(joint);
    const sums = new Float64Array(this.shape[axis]);
    const stride = productOf(this.shape.slice(axis + 1));
    for (let i = 0; i < joint.length; i++) {
      sums[Math.floor(i / stride) % sums.length] += arithmetic.decode(joint[i]);
    }
    const total = sums.reduce((sum, p) => sum + p);
    return sums.map((p) => p / total);
  }
}

class Contraction {
  /** @param {Program} program */
  constructor(program) {
    this.program = program;
    this.tensors = program.scopes.map(
      (scope) => new Tensor(scope.map((variable) => program.sizes[variable])),
    );
    this.inputs = this.tensors.slice(0, this.tensors.length - program.steps.length);
    for (const [, tensor] of program.readings) this.tensors[tensor].needsSlope = true;
    this.steps = program.steps.map((step, turn) => this.preparedStep(step, this.inputs.length + turn));
  }

  /**
   * @param {PlanStep} step
   * @param {number} place
   */
  preparedStep([first, firstAxes, second, secondAxes, batch, left, summed, right], place) {
    const [a, b, result] = [first, second, place].map((tensor) => this.tensors[tensor]);
    a.transposeBy(firstAxes);
    b.transposeBy(secondAxes);
    result.needsSlope ||= a.needsSlope || b.needsSlope;
    // The result is a × b. The slope in a is slope × bᵀ, and that in b is aᵀ × slope.
    const forwards = { batch, rows: left, inner: summed, columns: right };
    const towardsA = { batch, rows: left, inner: right, columns: summed };
    const towardsB = { batch, rows: summed, inner: left, columns: right };
    return {
      a,
      b,
      result,
      forwards: { ...forwards, xRow: summed, xInner: 1, yInner: right, yColumn: 1 },
      towardsA: { ...towardsA, xRow: right, xInner: 1, yInner: 1, yColumn: right },
      towardsB: { ...towardsB, xRow: 1, xInner: summed, yInner: right, yColumn: 1 },
    };
  }

  /**
   * Returns ln P(evidence). A variable without a table is forced, and one without weights has no finding.
   * @param {(Float64Array | null)[]} tables
   * @param {Map<number, number[]>} weights
   * @param {Arithmetic} arithmetic
   */
  forwards(tables, weights, arithmetic) {
    const { encode, times } = arithmetic;
    let logarithm = 0;
    this.inputs.forEach(({ value }, variable) => {
      const table = tables[variable];
      const own = weights.get(variable);
      for (let i = 0; i < value.length; i++) value[i] = encode(table ? table[i] : 1);
      if (own) {
        logarithm += arithmetic.rescale(value);
        for (let i = 0; i < value.length; i++) value[i] = times(value[i], encode(own[i % own.length]));
      }
      logarithm += arithmetic.rescale(value);
    });
    for (const { a, b, result, forwards } of this.steps) {
      a.gatherOperand();
      b.gatherOperand();
      arithmetic.multiply(result.value, a.operand, b.operand, forwards);
      logarithm += arithmetic.rescale(result.value);
    }
    return logarithm;
  }

  /**
   * Returns each variable's posterior. Call `forwards` first, with evidence that is possible.
   * @param {Arithmetic} arithmetic
   */
  beliefs(arithmetic) {
    const { totals, readings, scopes } = this.program;
    for (const tensor of totals) this.tensors[tensor].slope.fill(arithmetic.encode(1));
    for (let turn = this.steps.length - 1; turn >= 0; turn--) {
      const { a, b, result, towardsA, towardsB } = this.steps[turn];
      if (a.needsSlope) arithmetic.multiply(a.operandSlope, result.slope, b.operand, towardsA);
      if (b.needsSlope) arithmetic.multiply(b.operandSlope, a.operand, result.slope, towardsB);
      for (const operand of [a, b]) {
        if (!operand.needsSlope) continue;
        arithmetic.rescale(operand.operandSlope);
        operand.scatterSlope();
      }
    }
    /** @type {Float64Array[]} */
    const beliefs = new Array(readings.length);
    for (const [variable, tensor] of readings) {
      beliefs[variable] = this.tensors[tensor].marginal(scopes[tensor].indexOf(variable), arithmetic);
    }
    return beliefs;
  }
}
