// The page of `coach`.

const { games, won, drawn, lost, unfinished, payoff, deaths, positions, kinds, topics, luck, costs, since } = DATA;
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const decided = ({ decisive, ending }) => (!decisive ? "" : ending === "lost" ? ": this lost the game" : ": this led to a draw");
const titled = (example) => `Turn ${example.views[0].story.frames[0].turn}${decided(example)}`;
const bar = (share, color) => el(".health", el("", { style: { width: `${100 * Math.max(share, 0)}%`, background: `var(--${color})` } }));

const shown = (example) => moveCard(example,
  [el("h3", dot(example.views[0].story.cast[example.seat].color), titled(example)), el("p", example.text)],
  [example.test ? el("p.note", "Its test: ", el("code", example.test)) : "", el("p.note", "The whole game: ", el("code", example.game))]);

function section({ title, finding, remedy, examples }, rank) {
  const { mistakes } = kinds[rank], stage = el(""), options = examples.map((each, index) => [index, `${index + 1}. ${titled(each)}`]);
  const show = (index) => stage.replaceChildren(shown(examples[index]));
  if (examples.length) show(0);
  return [
    el("h2", { id: `kind-${rank}` }, capital(title)),
    el("section.card", finding && el("p.finding", finding), el("p.remedy", finding && el("b", "Remedy. "), remedy), examples.length
      ? el(".row", choice("Example", options, 0, show), el("span.note", mistakes ? `of ${plural(mistakes, "clear mistake")}` : "None was a clear mistake; these cost the most."))
      : "", stage),
  ];
}

const tolled = (toll) => `${whole(toll.games)} lost and ${whole(toll.drawn)} drawn`;
const most = Math.max(0.01, ...kinds.map(({ gain }) => gain.value));
const ranked = (kind, rank) => el(".snake",
  el("a", { href: `#kind-${rank}`, style: { color: "inherit" } }, capital(topics[rank].title)),
  el("span.note", `${topics[rank].gain && `gain ${topics[rank].gain}; `}${tolled(kind)}`),
  bar(kind.gain.value / most, topics[rank].sure ? "alarm" : "faint"));
const unexplained = { games: DATA.unexplained, drawn: DATA.unexplained_drawn };

MAIN.append(
  ...(DATA.faults ? [el("p.alarm", DATA.faults)] : []),
  figures([whole(games), nounFor(games, "game")], [whole(won), "won"], [whole(drawn), "drawn"], [whole(lost), "lost"],
    ...(unfinished ? [[whole(unfinished), "unfinished"]] : []),
    ...(payoff === null ? [] : [[payoff.toFixed(2), "mean payoff"]]), [whole(positions), `${nounFor(positions, "test")} written`]),
  card("What to mend first", "A remedy's gain is the places a game that it would save if all else were played well, with a 95% interval. It is tried on every move, so the good moves that it would spoil count against it. A grey bar may be chance.",
    DATA.first && el("p.first", DATA.first), kinds.map(ranked),
    el("p.note", `Bad luck: ${tolled(luck)}. Unexplained: ${tolled(unexplained)}. Its deaths in lost games: ${deaths}.`)),
  ...(since ? [card("Since the earlier review", since.note, table(since.headers, since.rows))] : []),
  ...topics.flatMap(section),
  el("h2", "Where its moves cost most"),
  el("section.card", el("p.note", costs.note),
    el(".grid", costs.facets.map(([facet, rows]) => table([facet, "Choices", "Cost"], rows)))));
