// On a worksheet, the fields in which a student guesses a belief before it is shown.

/**
 * Returns a share for each state, where those left blank share the remainder, or else what is wrong.
 * @param {number[]} percentages
 */
function guessedShares(percentages) {
  const typed = percentages.filter((each) => !Number.isNaN(each));
  const blanks = percentages.length - typed.length;
  const total = typed.reduce((sum, each) => sum + each, 0);
  if (!typed.length) return "Enter a guess first, in per cent.";
  if (typed.some((each) => each < 0 || each > 100)) return "A guess is a percentage, from 0 to 100.";
  // Three thirds may be typed as 33 each.
  if (total > 101 || (!blanks && total < 99)) return `Your guesses add up to ${figure(total, 4)}%, not 100%.`;
  return percentages.map((each) => (Number.isNaN(each) ? Math.max(100 - total, 0) / blanks : each) / 100);
}

/**
 * @param {Session} session
 * @param {Card} card
 * @returns {View}
 */
function guessView(session, card) {
  const names = card.states.length ? card.states : ["mean"];
  const unit = card.states.length ? "%" : card.unit;
  const fields = names.map((name) => numberField(`Your guess for ${card.label}, ${name} ${unit}`, "guess"));
  const rows = names.map((name, i) => make("label", "", make("span", "name", name), fields[i], unit));
  const element = make("div", "guess", ...rows, button("badge", "Reveal", reveal));

  function reveal() {
    const texts = fields.map((field) => field.value.replace("%", "").trim());
    const numbers = texts.map(readNumber);
    const unread = texts.find((text, i) => text && Number.isNaN(numbers[i]));
    const mean = texts[0] ? numbers : "Enter a guess first.";
    const guess = unread
      ? `“${unread}” is not a number.`
      : card.states.length
        ? guessedShares(numbers)
        : mean;
    if (typeof guess === "string") {
      session.refuse(guess);
      return;
    }
    for (const field of fields) field.value = "";
    session.reveal(card, guess);
    // The fields are gone, so the keyboard goes on to what they hid.
    element.parentElement?.focus();
  }

  for (const field of fields) {
    field.addEventListener("keydown", (event) => event.key === "Enter" && reveal());
  }
  return {
    element,
    update() {
      element.hidden = !session.hidden.has(card);
    },
  };
}
