// The page of `play`. Python holds the game; the page sends a move, and draws what comes back.

const KEYS = { ArrowUp: "up", ArrowRight: "right", ArrowDown: "down", ArrowLeft: "left" };
const ENDS = { won: "You won", drawn: "A draw", lost: "You lost", void: "Your opponent failed to answer" };
const canvas = el("canvas.board", { role: "img", ariaLabel: "The board" });
const snakes = el(""), news = el("h3", { role: "status" }), trouble = el("p.alarm"), score = el("p.note");
const wanted = []; // Keys that wait for their turn.
let story, heading = null, pace = +sessionStorage.pace || 0, timer = null, began = 0;
let busy = false, moving = false;

function draw() {
  const frame = story.frames.at(-1), { over, results, opponent } = story, solo = story.cast.length === 1;
  const count = (wanted) => results.filter(([result]) => result === wanted).length;
  drawBoard(canvas, story, frame);
  snakes.replaceChildren(roster(story).show(frame));
  document.title = document.querySelector("h1").textContent = solo ? "You alone" : `You against ${opponent}`;
  opponents.hidden = solo;
  opponents.control.value = opponent;
  if (over) news.textContent = solo ? `You lived for ${plural(frame.turn, "turn")}` : `${ENDS[results.at(-1)[0]]}, on turn ${frame.turn}`;
  else if (!frame.turn) news.textContent = "Press an arrow key to begin";
  else news.textContent = `Turn ${frame.turn}${moving ? "" : ": press an arrow key to go on"}`;
  const longest = Math.max(0, ...results.map(([, turns]) => turns));
  const tally = solo ? `Longest life: ${plural(longest, "turn")}.` : `Won ${count("won")}, drawn ${count("drawn")}, lost ${count("lost")}.`;
  score.textContent = over ? `${tally} Enter starts a new game.` : tally;
}

/** One request at a time. */
async function send(action, question) {
  clearTimeout(timer);
  [busy, began] = [true, performance.now()];
  try {
    story = await ask(action, question);
    heading = story.heading;
    trouble.textContent = story.faults;
    draw();
  } catch (error) {
    trouble.textContent = error.message;
    [wanted.length, moving] = [0, false];
  }
  busy = false;
  schedule();
}

/** The next turn comes at the pace, or else with the next key. */
function schedule() {
  clearTimeout(timer);
  if (busy || !story || story.over || !(wanted.length || (pace && moving))) return;
  timer = setTimeout(() => {
    [heading, moving] = [wanted.shift() ?? heading, true];
    send("step", { game: story.game, move: heading });
  }, moving ? began + pace - performance.now() : 0);
}

function steer(move) {
  const last = wanted.at(-1) ?? heading;
  const back = last && STEPS[last].every((step, axis) => step === -STEPS[move][axis]);
  if (back || (pace && moving && move === last)) return;
  wanted.push(move);
  schedule();
}

function restart(opponent = opponents.control.value) {
  if (busy) return setTimeout(restart, 20, opponent);
  [wanted.length, heading, moving] = [0, null, false];
  view.focus({ preventScroll: true });
  send("new", { opponent });
}

function setPace(value) {
  sessionStorage.pace = pace = +value;
  began = performance.now();
  schedule();
}

document.onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key in KEYS) {
    view.focus({ preventScroll: true }); // A control that kept the focus would take the next Space or Enter.
    if (!event.repeat || !(busy || wanted.length)) steer(KEYS[event.key]); // A held key must not pile up moves.
  } else if (event.key === "Enter" && story?.over && !document.activeElement.matches("select")) {
    if (!event.repeat) restart();
  } else if (!(picks(event) && event.target === opponents.control)) return; // Another opponent ends the game, so the list must be opened.
  event.preventDefault();
};
DARK.addEventListener("change", draw);
const arrows = Object.entries({ up: "↑", left: "←", down: "↓", right: "→" });
const paces = [[0, "wait for my move"], [500, "slow"], [300, "brisk"], [150, "fast"]];
const opponents = choice("Opponent", DATA.map((name) => [name, name]), DATA[0], restart);
const pad = el(".pad", arrows.map(([move, text]) => button(text, () => steer(move), { ariaLabel: move, style: { gridArea: move } })));
const view = el(".viewer", { tabIndex: -1 }, canvas, el(".side",
  news, trouble,
  el(".steering", pad, button("New game", () => restart())),
  snakes, score,
  el(".row", choice("Pace", paces, pace, setPace), opponents)));
MAIN.append(el("section.card", view));
send("resume", null);
