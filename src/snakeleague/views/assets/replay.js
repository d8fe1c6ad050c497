// The page of `replay`, and with DATA.analysis that of `analyse`.

const { story, analysis } = DATA;

function analysed() {
  const { turns, moments, requests } = analysis;
  let shown = 0;
  const x = turns.map((each) => each.turn);
  const lines = story.cast.map(({ name, color }, seat) => ({ label: name, color, x, y: turns.map((each) => each.chances[seat]) }));
  const curve = chart(lines, { xLabel: "turn", format: percent, range: [0, 1], height: 220, mark: () => x[shown], onPick: (index) => view.reveal(index) });

  function download(seat) {
    const you = requests[shown].board.snakes.find((snake) => snake.id === analysis.snakes[seat].id);
    const file = new Blob([JSON.stringify({ ...requests[shown], you }, null, 2)], { type: "application/json" });
    const name = story.cast[seat].name.match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, 40) ?? "snake";
    el("a", { href: URL.createObjectURL(file), download: `move-turn-${x[shown]}-${seat + 1}-${name}.json` }).click();
  }
  const labels = (index) => turns[index].moves.flatMap((moves, seat) =>
    Object.entries(moves).map(([move, chance]) => ({
      cell: story.frames[index].snakes[seat].body[0], move, text: parseInt(percent(chance)), color: story.cast[seat].color,
    })));
  const plays = ({ played, guessed, lapses }, seat) =>
    `${lapses[seat] ? `${lapses[seat]}, repeats` : "plays"} ${played[seat]}${guessed[seat] ? "?" : ""}`;
  const extras = story.cast.map((_, seat) => el(".row", el("span"), el("span.note"),
    button("Save as /move", () => download(seat), { onpointerdown: () => view.jump(shown), className: "small" })));
  function onShow(index) {
    const turn = turns[(shown = index)];
    extras.forEach(({ children: [chances, played] }, seat) => {
      const drew = turn.chances[seat] > 0 && !story.frames[index].snakes[seat];
      chances.textContent = drew ? "drew" : `${percent(turn.chances[seat])} to ${story.cast.length > 1 ? "win" : "live on"}`;
      played.textContent = turn.played[seat] ? plays(turn, seat) : "";
    });
    curve.redraw();
  }
  const view = viewer(story, { shaded: true, labels, extras, onShow });

  const entry = (moment) => {
    const { name, color } = story.cast[moment.snake];
    const verb = turns[x.indexOf(moment.turn)].lapses[moment.snake] ? "The engine repeated" : moment.kind.endsWith("timeout") ? "Went" : "Played";
    const played = `${verb} ${moment.played}${moment.guessed ? "?" : ""}, leaving it ${percent(moment.after_played)}`;
    const other = `${moment.better} ${moment.kind === "lost guess" ? "would have been luckier" : "was better"}, with ${percent(moment.after_better)}`;
    return el("button.moment", { onclick: () => view.reveal(x.indexOf(moment.turn)) },
      dot(color), el("b", `Turn ${moment.turn}: ${moment.kind}`), ` by ${name}`, el(".note", `${played}; ${other}.`));
  };
  view.side.append(
    el("h3", "Deciding moves"),
    el("p.note", moments.length ? "A blunder, or a lesser mistake, could be seen to be bad. A lost guess was sound, and met the wrong reply. ? marks a move that is inferred." : "No single move cost much."),
    ...moments.map(entry));
  const note = "As the champions' search sees them, with a draw as an equal share of a win; click to go to a turn. On the board, the number beside a head is its chances after that move, against what the others really played.";
  view.jump(moments.length ? x.indexOf(moments[0].turn) : 0);
  return [view, el(".grid.halves", card("Winning chances", note, curve))];
}

const [view, below] = analysis ? analysed() : [viewer(story, { speed: DATA.speed })];
MAIN.append(el("p.note.summary", story.summary.join(" ")), el("section.card", view), below ?? "");
view.classList.add("main"); // The keys work wherever the focus is.
