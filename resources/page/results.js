// The results beside the cards: the watched outputs, and what the last change moved most.

const MOST_MOVED = 5;
const UNTIL_GUESSED = "hidden until you guess";

/**
 * @param {string} name
 * @param {(Node | string)[]} rest
 */
function resultLine(name, ...rest) {
  return make("div", "line", make("span", "name", name), ...rest);
}

/**
 * Returns the lines of one watched node, or of just one of its states.
 * @param {Session} session
 * @param {Card} card
 * @param {number | null} watchedState
 */
function watchedLines(session, card, watchedState) {
  const copy = session.inView(card);
  if (session.hidden.has(card)) return [resultLine(copy.label, make("span", "muted", UNTIL_GUESSED))];
  if (copy.terms) {
    const mean = amount(session, expectation(copy.terms, session.answer.beliefs));
    return [resultLine(copy.label, make("span", "", withUnit(mean, card.unit)))];
  }
  if (copy.grid) return quantityLines(session, card);
  return (watchedState === null ? [...card.states.keys()] : [watchedState]).map((state) => {
    const bar = new Bar();
    bar.update(session, copy.variable, state);
    const chance = make("span", "figure", percentOf(session.answer.beliefs[copy.variable], state));
    const change = session.isKnown(copy.variable) ? 0 : session.changeOf(copy.variable, state);
    const aside = make("span", "aside", changeInFigures(change));
    return resultLine(`${copy.label} = ${card.states[state]}`, bar.element, chance, aside);
  });
}

/**
 * @param {Session} session
 * @param {Card} card
 */
function quantityLines(session, card) {
  const copy = session.inView(card);
  const heading = resultLine(copy.label, make("span", "", quantityInWords(session, card)));
  if (card.kind === "constant" || session.isKnown(copy.variable)) return [heading];
  const picture = new CurvePlot(session, card);
  picture.update();
  const curve = Curve.of(copy, session.answer);
  const [low, high] = [0.05, 0.95].map((share) => onScale(curve.quantile(share), curve.sd));
  const range = resultLine(`90% between ${low} and ${high}`, make("span", "tail", tailInWords(card, curve)));
  range.classList.add("muted");
  return [heading, picture.element, range];
}

/**
 * Returns how far the last change moved a node at one step, with the words for that.
 * @param {Session} session
 * @param {Card} card
 * @param {Copy} copy
 */
function movementOf(session, card, copy) {
  const { variable, label } = copy;
  if (copy.grid) {
    const [before, now] = [session.before, session.answer].map((answer) => Curve.of(copy, answer));
    const distance = now.distanceTo(before);
    const figures = () => {
      const [start, end] = [before, now].map((curve) => onScale(curve.mean, Math.max(before.sd, now.sd)));
      return start === end
        ? `${before.summary("")} → ${now.summary(card.unit)}`
        : withUnit(`${start} → ${end}`, card.unit);
    };
    return { card, size: distance > 1e-3 ? distance : 0, name: label, figures };
  }
  const changes = card.states.map((_, state) => session.changeOf(variable, state));
  const size = Math.max(...changes.map(Math.abs));
  // Two states always tie, and the first is taken.
  const state = changes.findIndex((change) => Math.abs(change) >= size * (1 - 1e-7));
  const figures = () =>
    [session.before, session.answer].map((each) => percentOf(each.beliefs[variable], state)).join(" → ");
  return { card, size, name: `${label} = ${card.states[state]}`, figures };
}

/**
 * Returns the nodes that moved most, each at the step where it moved most. Those with findings do not count.
 * @param {Session} session
 * @param {Card[]} cards
 */
function movedMost(session, cards) {
  /** @param {{ size: number }[]} pair */
  const largerFirst = (...[a, b]) => Math.fround(b.size) - Math.fround(a.size);
  /** @param {Copy} copy */
  const isOpen = ({ variable }) => !session.findings.has(variable) && !session.changed.has(variable);
  return cards
    .filter((card) => card.kind !== "utility" && !session.hidden.has(card))
    .flatMap((card) => {
      const movements = card.copies.filter(isOpen).map((copy) => movementOf(session, card, copy));
      return movements.sort(largerFirst).slice(0, 1);
    })
    .filter((movement) => movement.size > 0)
    .sort(largerFirst)
    .slice(0, MOST_MOVED);
}

/**
 * @param {Session} session
 * @param {Card[]} cards
 * @param {(card: Card) => void} visit
 */
function movedLines(session, cards, visit) {
  if (!session.lastChange)
    return [make("h2", "", "Moved most"), make("p", "muted", "Enter a finding to see what it moves.")];
  const lines = movedMost(session, cards).map(({ card, name, figures }) => {
    return make(
      "div",
      "line",
      button("name", name, () => visit(card)),
      make("span", "", figures()),
    );
  });
  const nothing = session.hidden.size ? "It moved nothing else that is shown." : "It moved nothing else.";
  const heading = make("h2", "", "Moved most by ", make("span", "", session.lastChange));
  return [heading, ...(lines.length ? lines : [make("p", "muted", nothing)])];
}

/**
 * Says what is still to be guessed, and puts each guess beside its answer.
 * @param {Session} session
 */
function guessLines(session) {
  const sentences = [...session.guesses].map(([card, guess]) => {
    const { label, variable } = session.inView(card);
    if (!card.states.length) {
      return `You guessed ${withUnit(figure(guess[0], 8), card.unit)} for ${label}. It is ${quantityInWords(session, card)}.`;
    }
    const answer = percentOf(session.answer.beliefs[variable], 0);
    return `You guessed ${figure(100 * guess[0], 3)}% for ${label} = ${card.states[0]}. It is ${answer}.`;
  });
  const waiting = [...session.hidden].map((card) => card.label);
  if (waiting.length) sentences.push(`Guess ${listed(waiting)} on the card, and then press Reveal.`);
  return sentences.map((sentence) => make("p", "task", sentence));
}

/** @param {Session} session */
function worthLines(session) {
  const { worth } = session.model;
  if (!worth) return [];
  const [before, now] = [session.before, session.answer].map((answer) => amount(session, answer.worth));
  const total = make("strong", "", withUnit(before === now ? now : `${before} → ${now}`, worth.unit));
  total.dataset.worth = String(session.answer.worth);
  return [resultLine(capitalised(worth.name), total)];
}

/**
 * @param {Session} session
 * @param {Card[]} cards Those that the page shows.
 * @param {Model["watched"]} watched
 * @param {(card: Card) => void} visit
 * @returns {View}
 */
function resultsView(session, cards, watched, visit) {
  const element = make("div", "lines");
  return {
    element,
    update() {
      const lines = watched.flatMap(({ card, state }) =>
        watchedLines(session, session.model.cards[card], state),
      );
      const heading = lines.length ? [make("h2", "", "Watching")] : [];
      element.replaceChildren(...heading, ...lines, ...movedLines(session, cards, visit));
    },
  };
}

/**
 * What matters most comes first, where a phone shows it too.
 * @param {Session} session
 * @returns {View}
 */
function headlineView(session) {
  const element = make("div", "lines");
  return { element, update: () => element.replaceChildren(...guessLines(session), ...worthLines(session)) };
}
