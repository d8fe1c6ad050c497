// The page of `play`. Python holds the game; the page sends a move, and draws what comes back.

const KEYS = { ArrowUp: "up", ArrowRight: "right", ArrowDown: "down", ArrowLeft: "left" };
const canvas = el("canvas.board", { role: "img", ariaLabel: "The board" });
const snakes = el(""), news = el("h3", { role: "status" }), trouble = el("p.alarm"), score = el("p.note");
const tally = { won: 0, drawn: 0, lost: 0 };
let [opponent] = DATA, story, wanted = [], heading = null, pace = 0, timer = null, busy = false, fresh = false;

function draw() {
  const [frame] = story.frames;
  drawBoard(canvas, story, frame);
  snakes.replaceChildren(...roster(story, frame));
  news.textContent = frame.turn ? `Turn ${frame.turn}` : "Press an arrow key to begin";
  if (story.over) news.textContent = `${{ won: "You won", drawn: "A draw", lost: "You lost" }[result()]}, on turn ${frame.turn}`;
  score.textContent = `Won ${tally.won}, drawn ${tally.drawn}, lost ${tally.lost}. Enter starts a new game.`;
}

function result() {
  const [mine, ...others] = story.frames[0].snakes;
  return mine ? "won" : others.some(Boolean) || !others.length ? "lost" : "drawn";
}

/** One request at a time. Keys that come meanwhile wait in `wanted`. */
async function send(action, question) {
  clearTimeout(timer);
  timer = null;
  busy = true;
  const began = performance.now();
  try {
    story = await ask(action, question);
    if (story.over) tally[result()]++;
    trouble.textContent = "";
    draw();
    if (!story.over && (pace ? heading : wanted.length)) timer = setTimeout(advance, began + pace - performance.now());
  } catch (error) {
    trouble.textContent = error.message;
  }
  busy = false;
}

function advance() {
  heading = wanted.shift() ?? heading;
  send("step", { game: story.game, move: heading });
}

function steer(move) {
  const last = wanted.at(-1) ?? heading;
  const back = last && STEPS[last].every((step, axis) => step === -STEPS[move][axis]);
  if (!story || story.over || back || wanted.length > 1 || (pace && move === last)) return;
  wanted.push(move);
  if (!busy && timer === null) advance();
}

function restart() {
  if (busy) return setTimeout(restart, 20);
  if (fresh) Object.assign(tally, { won: 0, drawn: 0, lost: 0 });
  [wanted, heading, fresh] = [[], null, false];
  send("new", { opponent });
}

function meet(name) {
  opponent = name;
  document.title = document.querySelector("h1").textContent = `You against ${name}`;
  fresh = true;
  restart();
}

document.onkeydown = (event) => {
  if (event.key in KEYS) steer(KEYS[event.key]);
  else if (event.key === "Enter") restart();
  else return;
  event.preventDefault();
};
DARK.addEventListener("change", draw);
const arrows = Object.entries({ up: "↑", left: "←", down: "↓", right: "→" });
const paces = [[0, "wait for my move"], [500, "slow"], [300, "brisk"], [150, "fast"]];
MAIN.append(el("section.card", el(".viewer", canvas, el("",
  news, score, trouble, snakes,
  el(".pad", arrows.map(([move, text]) => button(text, () => steer(move), { ariaLabel: move, style: { gridArea: move } }))),
  el(".row", button("New game", restart), choice("Pace", paces, 0, (value) => (pace = +value)),
    choice("Opponent", DATA.map((name) => [name, name]), opponent, meet))))));
restart();
