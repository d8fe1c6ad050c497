// The page of `coach`.

const { games, won, drawn, lost, unfinished, payoff, deaths, positions, kinds, topics } = DATA;
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const decided = ({ ending }) => (ending === "lost" ? "lost the game" : "led to a draw");

function shown(example) {
  const { story, played, better } = example, [first] = story.frames, cell = first.snakes[0].body[0];
  const marks = [{ cell, move: played, text: "✗", color: themed("alarm") }, { cell, move: better, text: "✓", color: themed("accent") }];
  const view = viewer(story, { speed: 2, labels: (index) => (index ? [] : marks) });
  const death = story.deaths.find((each) => each.snake === 0), turns = death && death.turn - first.turn;
  const fate = death ? `${turns > 1 ? `${turns} turns later` : "At once"}, it ${death.text}` : "It lives on, worse off";
  view.caption.append(
    el("h3", dot(story.cast[0].color), `Turn ${first.turn}${example.decisive ? `: this ${decided(example)}` : ""}`),
    el("p", `✗ It went ${played}${example.guessed ? " (inferred)" : ""}, which leaves it ${percent(example.after_played)}.`, el("br"),
      `✓ ${capital(better)} keeps ${percent(example.after_better)}.`),
    el("p", `Press Play for the search's line that punishes the move. ${fate}.`));
  view.side.append(
    example.test ? el("p.note", "Its test: ", el("code", example.test)) : "",
    el("p.note", "The real game: ", el("code", example.game)));
  return view;
}

function section({ title, advice, examples }, rank) {
  const stage = el(""), { mistakes } = kinds[rank];
  const options = examples.map((each, index) => [index, `${index + 1}: turn ${each.story.frames[0].turn}${each.decisive ? `, ${decided(each)}` : ""}`]);
  const show = (index) => stage.replaceChildren(shown(examples[index]));
  if (examples.length) show(0);
  return [
    el("h2", { id: `kind-${rank}` }, capital(title)),
    el("section.card", el("p", advice), examples.length
      ? el(".row", choice("Example", options, 0, show), el("span.note", `of ${whole(mistakes)}`))
      : el("p.note", "No single move was clearly to blame."), stage),
  ];
}

const unexplained = { games: DATA.unexplained, drawn: DATA.unexplained_drawn, cost: DATA.unexplained_cost };
const most = Math.max(1, unexplained.cost, ...kinds.map((each) => each.cost));
const ranked = (name, { games, drawn, cost }, note, color) => el(".snake", name,
  el("span.note", `${whole(games)} lost and ${whole(drawn)} drawn${note}`),
  el(".health", el("", { style: { width: `${(100 * cost) / most}%`, background: `var(--${color})` } })));
MAIN.append(
  ...(DATA.faults ? [el("p.alarm", DATA.faults)] : []),
  figures([whole(games), "games"], [whole(won), "won"], [whole(drawn), "drawn"], [whole(lost), "lost"],
    ...(unfinished ? [[whole(unfinished), "unfinished"]] : []),
    ...(payoff === null ? [] : [[payoff.toFixed(2), "mean payoff"]]), [whole(positions), "tests written"]),
  card("What cost the most", `A first place pays 1 and the last -1, and a bar is the payoff given up. A game is charged to the worst clear mistake that the snake never made good, or else to eating too little. Its deaths in lost games: ${deaths}.`,
    kinds.map((kind, rank) =>
      ranked(el("a", { href: `#kind-${rank}`, style: { color: "inherit" } }, capital(topics[rank].title)), kind, `; clear mistakes: ${whole(kind.mistakes)}`, "alarm")),
    ranked(el("span", "No clear mistake"), unexplained, ", by a guess or little by little", "faint"),
    el("p.note", "Percentages below are the share of its rivals that the snake can expect to outlive, with strong play by all.")),
  ...topics.flatMap(section));
