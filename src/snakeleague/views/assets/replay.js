// The page of `replay`, and with DATA.analysis that of `analyse`.

const { story, analysis } = DATA;

function analysed() {
  const { turns, moments, cards } = analysis;
  let shown = 0;
  const x = turns.map((each) => each.turn);
  const lines = story.cast.map(({ name, color }, seat) => ({ label: name, color, x, y: turns.map((each) => each.chances[seat]) }));
  const curve = chart(lines, { xLabel: "turn", format: percent, range: [0, 1], height: 220, mark: () => x[shown], onPick: (index) => view.reveal(index) });

  function download(seat) {
    const { request } = turns[shown], you = request.board.snakes.find((snake) => snake.id === analysis.snakes[seat].id);
    const file = new Blob([JSON.stringify({ ...request, you }, null, 2)], { type: "application/json" });
    const name = story.cast[seat].name.match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, 40) ?? "snake";
    el("a", { href: URL.createObjectURL(file), download: `move-turn-${x[shown]}-${seat + 1}-${name}.json` }).click();
  }
  const labels = (index) => turns[index].moves.flatMap((moves, seat) =>
    Object.entries(moves).map(([move, text]) => ({
      cell: story.frames[index].snakes[seat].body[0], move, text, color: story.cast[seat].color,
    })));
  const plays = ({ played, guessed, lapses }, seat) =>
    `${lapses[seat] ? `${lapses[seat]}, repeats` : "plays"} ${played[seat]}${guessed[seat] ? "?" : ""}`;
  const extras = story.cast.map((_, seat) => el(".row", el("span"), el("span.note"),
    button("Save as /move", () => download(seat), { onpointerdown: () => view.jump(shown), className: "small" })));
  function onShow(index) {
    const turn = turns[(shown = index)];
    extras.forEach(({ children: [chances, played] }, seat) => {
      const drew = turn.chances[seat] > 0 && !story.frames[index].snakes[seat];
      chances.textContent = drew ? "drew" : `${turn.percents[seat]}% to ${story.cast.length > 1 ? "win" : "live on"}`;
      played.textContent = turn.played[seat] ? plays(turn, seat) : "";
    });
    curve.redraw();
  }
  const view = viewer(story, { shaded: true, labels, extras, onShow });

  const detail = el("section.card");
  const heading = ({ snake, turn, kind, final }) =>
    [dot(story.cast[snake].color), el("b", `Turn ${turn}: ${kind}`), ` ${kind === "bad luck" ? "for" : "by"} ${story.cast[snake].name}${final ? ", which ended its game" : ""}`];
  function open(index) {
    const { text, remedy } = cards[index];
    detail.replaceChildren(moveCard(cards[index], [el("p", heading(moments[index])), el("p", text)], [remedy ? el("p.note", remedy) : ""]));
    return x.indexOf(moments[index].turn);
  }
  const entry = (moment, index) => el("button.moment", { onclick: () => view.reveal(open(index)) }, heading(moment), el(".note", cards[index].text));
  view.side.append(
    el("h3", "Deciding moves"),
    el("p.note", moments.length ? "A blunder, or a lesser mistake, could be seen to be bad on that turn. Luck could not. Choose one, and its lines can be played out below." : "No single move cost much."),
    ...moments.map(entry));
  const alone = story.cast.length === 1;
  view.caption.append(el("p.note", `The number beside a head is ${alone ? "the chance to live on" : "the place to expect"} after that move.`));
  const note = "As the champions' search sees them, with a draw as an equal share of a win; click to go to a turn.";
  view.jump(moments.length ? open(0) : 0);
  return [view, el(".grid.halves", card("Winning chances", note, curve)), ...(moments.length ? [el("h2", "The chosen move"), detail] : [])];
}

const [view, ...below] = analysis ? analysed() : [viewer(story, { speed: DATA.speed })];
MAIN.append(el("p.note.summary", story.summary.join(" ")), el("section.card", view), ...below);
view.classList.add("main"); // The keys work wherever the focus is.
