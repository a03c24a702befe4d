// The row above the cards: the findings, the scenarios and the step in view; and the notice below it.

/**
 * @param {Session} session
 * @param {Finding} finding
 */
function findingChip(session, finding) {
  if (!session.isReaders(finding)) return make("span", "chip", finding.words);
  const chip = button("chip", `${finding.words} ×`, () => {
    session.retract(finding.variable);
    part("findings").focus();
  });
  chip.setAttribute("aria-label", `Take back ${finding.words}`);
  return chip;
}

/**
 * @param {Session} session
 * @returns {View}
 */
function findingsView(session) {
  const element = part("findings");
  const canSet = session.model.cards.some((card) => card.isSettable);
  const hasValues = session.model.cards.every((card) => !card.isSettable || !card.states.length);
  const hint = canSet ? `None yet. ${hasValues ? "Enter a value" : "Click a state"} that you know.` : "None.";
  const again = button("link", "Guess again", () => session.askAgain());
  const clear = button("link", "Clear", () => {
    session.clear();
    element.focus();
  });
  return {
    element,
    update() {
      const findings = [...session.findings.values()];
      const parts = findings.length
        ? findings.map((each) => findingChip(session, each))
        : [make("span", "muted", hint)];
      if (findings.some((finding) => session.isReaders(finding))) parts.push(clear);
      if (session.model.cards.some((card) => card.isGuessed && !session.hidden.has(card))) parts.push(again);
      element.replaceChildren(...parts);
      // The newest finding stays in sight. Waiting for the frame spares a layout.
      requestAnimationFrame(() => element.scrollTo(findings.length ? element.scrollWidth : 0, 0));
    },
  };
}

/**
 * @param {Session} session
 * @returns {View}
 */
function scenariosView(session) {
  const { scenarios, findings } = session.model;
  // The findings that the page opened with must not be lost for good by choosing a scenario.
  const choices = [{ name: findings.length ? "As it opened" : "No findings", findings }, ...scenarios];
  const own = Object.assign(make("option", "", "Your own findings"), { hidden: true });
  const list = make("select", "", ...choices.map(({ name }) => make("option", "", name)), own);
  list.addEventListener("change", () => session.chooseScenario(choices[list.selectedIndex]));
  return {
    element: make("label", "", "Scenario ", list),
    update() {
      const chosen = session.scenario ? choices.indexOf(session.scenario) : choices.length;
      list.selectedIndex = session.scenario || session.isTouched ? chosen : 0;
    },
  };
}

/**
 * @param {Session} session
 * @param {NonNullable<Model["time"]>} time
 * @returns {View}
 */
function stepView(session, { steps, stepName }) {
  const name = make("span", "step-name");
  const slider = Object.assign(make("input", ""), { type: "range", min: "0", max: String(steps - 1) });
  slider.addEventListener("input", () => session.showStep(slider.valueAsNumber));
  return {
    element: make("label", "", name, slider),
    update() {
      setText(name, `${capitalised(stepName)} ${session.step}`);
      slider.valueAsNumber = session.step;
    },
  };
}

/**
 * @param {Session} session
 * @returns {View[]}
 */
function stripViews(session) {
  const { scenarios, findings, time } = session.model;
  const controls = [];
  if (time) controls.push(stepView(session, time));
  if (scenarios.length || findings.length) controls.push(scenariosView(session));
  part("controls").prepend(...controls.map((view) => view.element));
  const notice = part("notice");
  return [
    findingsView(session),
    ...controls,
    { element: notice, update: () => setText(notice, session.notice) },
  ];
}
