// The page of `lab page`. Python plays every round; the page only draws.

const freshSeed = () => Math.floor(Math.random() * 2 ** 32);
const field = (label, properties) => el("label", label, el("input", { type: "number", ...properties }));
const valueOf = (label) => label.querySelector("input").valueAsNumber;

/** Do some work with a section's buttons off, and show what goes wrong. */
async function attempt(section, work) {
  const controls = section.querySelectorAll("button, select"), trouble = section.querySelector(".alarm");
  controls.forEach((control) => (control.disabled = true));
  trouble.textContent = await work().then(() => "", (error) => error.message);
  controls.forEach((control) => (control.disabled = false));
}

/** The paths of some learners' mixes in the triangle of all mixes. */
function simplex(paths, average) {
  const svg = (tag, attributes, ...children) => {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children);
    return node;
  };
  const at = ([rock, paper, scissors]) => [160 * rock + 30 * paper + 290 * scissors, 22 * rock + 247 * (paper + scissors)];
  const spot = (mix, r, paint) => svg("circle", { cx: at(mix)[0], cy: at(mix)[1], r, ...paint });
  return svg("svg", { class: "simplex", viewBox: "0 0 320 270", role: "img", "aria-label": "The path on the simplex" },
    svg("polygon", { points: "160,22 30,247 290,247", fill: "var(--cell)" }),
    ...[["rock", 160, 14], ["paper", 30, 264], ["scissors", 290, 264]].map(([name, x, y]) => svg("text", { x, y }, name)),
    ...paths.map((path, i) => svg("polyline", { points: path.map(at).join(" "), fill: "none", stroke: COLORS[i], opacity: 0.7 })),
    ...paths.map((path, i) => spot(path.at(-1), 5, { fill: COLORS[i] })),
    spot([1 / 3, 1 / 3, 1 / 3], 2, { fill: "var(--ink)" }),
    spot(average, 6, { fill: "none", stroke: "var(--ink)", "stroke-width": 1.5 }));
}

function learners() {
  const opponents = {
    fixed: ["the biased bot", "The bot plays rock half of the time and never learns, so the best answer is always paper."],
    learner: ["each other", "Each chases the other's last habit, so they circle the even mix and never settle."],
    league: ["a league", "The learner meets frozen copies of itself, one for every 100 rounds, all equally often."],
  };
  let against = "fixed", points, average;
  const alpha = field("Alpha", { value: 0.05, min: 0, max: 100, step: 0.01 });
  const about = el("p"), summary = el(""), plots = el(".grid.halves");
  function draw() {
    const x = points.map(([round]) => round), paths = points[0][1].map((_, i) => points.map(([, mixes]) => mixes[i]));
    const lines = paths.map((path, i) => ({ label: `learner ${i + 1}`, color: COLORS[i], x, y: path.map(([rock]) => rock) }));
    const mix = (chances) => chances.map(percent).join(" / ");
    about.textContent = opponents[against][1];
    summary.replaceChildren(figures([whole(x.at(-1)), "rounds"], [mix(paths[0].at(-1)), "rock / paper / scissors now"], [mix(average), "on average"]));
    plots.replaceChildren(
      card("Chance of rock", "A learner that nobody can exploit would stay at a third.", chart(lines, { xLabel: "round", format: percent, range: [0, 1], height: 280 })),
      card("Path on the simplex", "A corner is one move alone. The small dot is the even mix, and the ring the first learner's average.", simplex(paths, average)));
  }
  const start = () => attempt(section, async () => {
    points = [[0, await ask("start", { against, seed: freshSeed() })]];
    average = points[0][1][0];
    draw();
  });
  const more = (rounds) => button(`${whole(rounds)} more rounds`, () => attempt(section, async () => {
    const answer = await ask("more", { rounds, alpha: valueOf(alpha) });
    [points, average] = [points.concat(answer.points), answer.average];
    draw();
  }));
  const names = Object.entries(opponents).map(([key, [name]]) => [key, name]);
  const section = el("section", el("h2", "Rock, paper, scissors"),
    el(".row", choice("Against", names, against, (value) => { against = value; start(); }), alpha, more(1000), more(5000), button("Start again", start)),
    about, el("p.alarm"), summary, plots);
  start();
  return section;
}

function calculator() {
  const inputs = [["A", 1200], ["B", 1000], ["K", 32]].map(([name, value]) => field(name, { value, onchange: work }));
  const result = el(""), section = card("One game", "A rating moves by K times the surprise: the score, less what was expected.", el(".row", inputs), el("p.alarm"), result);
  function work() {
    attempt(section, async () => {
      const [a, b, k] = inputs.map(valueOf), { expected, updates } = await ask("game", { a, b, k });
      const rows = updates.map((after, i) => [["A wins", "Draw", "B wins"][i], after.a.toFixed(1), after.b.toFixed(1)]);
      result.replaceChildren(figures([`${(100 * expected).toFixed(1)}%`, "A's expected score"]), table(["Result", "A after", "B after"], rows));
    });
  }
  work();
  return section;
}

function truth() {
  const hidden = field("Strengths", { type: "text", value: "1000, 1100, 1200, 1400" });
  const k = field("K", { value: 16 }), games = field("Games", { value: 3000, step: 500 }), result = el("");
  const simulate = () => attempt(section, async () => {
    const typed = hidden.querySelector("input").value;
    const { strengths, games: x, ratings } = await ask("truth", { strengths: typed, k: valueOf(k), games: valueOf(games), seed: freshSeed() });
    const lines = ratings.flatMap((y, i) => [{ label: `truly ${strengths[i]}`, y }, { dashed: true, unlisted: true, y: y.map(() => strengths[i]) }]
      .map((line) => ({ ...line, x, color: COLORS[i % COLORS.length] })));
    result.replaceChildren(chart(lines, { xLabel: "game", format: (y) => y.toFixed(0), height: 240 }));
  });
  const section = card("Ratings find the truth", "Random pairs play, and dashes are their hidden strengths. A large K is quick, and stays noisy.",
    el(".row", hidden, k, games, button("Simulate", simulate)), el("p.alarm"), result);
  simulate();
  return section;
}

MAIN.append(learners(), el("h2", "Elo"), el(".grid.halves", calculator(), truth()));
