// Builds the page from its model, and keeps every part of it up to date.

/** On a narrower screen than this, the cards stand in a list at first. */
const NARROW = matchMedia("(max-width: 760px)");

/**
 * Returns the places of the cards on the stage, and of those that a form shows among its results.
 * @param {Model} model
 */
function cardsToShow({ cards, watched, showsDiagram }) {
  const places = [...cards.keys()];
  if (showsDiagram) return { onStage: places, asResults: [] };
  const onStage = places.filter((place) => cards[place].isSettable || cards[place].isGuessed);
  // Without a watch list, the advice comes first, and then the effects before their causes.
  const decisions = places.filter((place) => cards[place].kind === "decision");
  const wanted = watched.length ? watched.map((line) => line.card) : [...places, ...decisions].reverse();
  return { onStage, asResults: [...new Set(wanted)].filter((place) => !onStage.includes(place)) };
}

/**
 * @param {Diagram} diagram
 * @param {boolean} showsDiagram
 */
function offerViews(diagram, showsDiagram) {
  /** @param {boolean} isDrawn */
  function show(isDrawn) {
    part("live").classList.toggle("listed", !isDrawn);
    setAttribute(part("as-diagram"), "aria-pressed", isDrawn);
    setAttribute(part("as-list"), "aria-pressed", !isDrawn);
    diagram.show(isDrawn);
  }
  part("views").hidden = !showsDiagram;
  part("as-diagram").addEventListener("click", () => show(true));
  part("as-list").addEventListener("click", () => show(false));
  show(showsDiagram && !NARROW.matches);
}

/**
 * Tells a screen reader what the last change did, since the bars move in silence.
 * @param {Session} session
 * @param {Card[]} cards
 */
function speakChange(session, cards) {
  const moves = movedMost(session, cards).map(
    ({ name, figures }) => `${name}: ${figures().replace("→", "to")}`,
  );
  setText(
    part("spoken"),
    session.lastChange && [`After ${session.lastChange}`, ...moves.slice(0, 2)].join(". "),
  );
}

function start() {
  /** @type {Model} */
  const model = JSON.parse(part("model").textContent ?? "");
  Object.assign(notation, model.notation);
  const session = new Session(model);
  const { onStage, asResults } = cardsToShow(model);
  const shown = [...onStage, ...asResults];
  const cards = new Map(
    shown.map((place) => [place, cardView(session, model.cards[place], model.drawing.boxes[place])]),
  );
  const elementOf = (/** @type {number} */ place) => /** @type {View} */ (cards.get(place)).element;
  const diagram = new Diagram(session, new Map(onStage.map((place) => [place, elementOf(place)])));
  const shownCards = shown.map((place) => model.cards[place]);
  const watched = model.watched.filter((line) => !asResults.includes(line.card));
  const results = resultsView(session, shownCards, watched, (card) =>
    diagram.visit(elementOf(model.cards.indexOf(card))),
  );
  const headline = headlineView(session);
  part("results").append(headline.element);
  if (asResults.length) part("results").append(make("h2", "", "Results"), ...asResults.map(elementOf));
  part("results").append(results.element);

  const views = [...stripViews(session), ...cards.values(), diagram, headline, results];
  function update() {
    for (const view of views) view.update();
    speakChange(session, shownCards);
  }
  session.listeners.push(update);
  update();
  part("live").hidden = false;
  part("without-script").remove();
  offerViews(diagram, model.showsDiagram);
}

start();
