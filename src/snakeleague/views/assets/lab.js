// The page of `lab page`. Python plays every round; the page only draws.

const freshSeed = () => Math.floor(Math.random() * 2 ** 32);
const field = (label, properties) => el("label", label, el("input", { type: "number", ...properties }));
const alarm = () => el("p.alarm", { role: "alert" });

function valueOf(label) {
  const number = label.control.valueAsNumber;
  if (Number.isNaN(number)) throw new Error(`${label.textContent} needs a number.`);
  return number;
}

/** Do some work after the section's earlier work, and show what goes wrong. Nothing is disabled, as that drops the focus. */
function attempt(section, work) {
  const mine = (section.queue = Promise.resolve(section.queue).then(work).then(() => "", (error) => error.message).then((trouble) => {
    section.querySelector(".alarm").textContent = trouble;
    section.ariaBusy = section.queue !== mine;
  }));
  section.ariaBusy = true;
}

/** The paths of some learners' mixes in the triangle of all mixes. */
function simplex(paths, colors, average) {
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
    ...paths.map((path, i) => svg("polyline", { points: path.map(at).join(" "), fill: "none", stroke: colors[i], opacity: 0.7 })),
    ...paths.map((path, i) => spot(path.at(-1), 5, { fill: colors[i] })),
    spot([1 / 3, 1 / 3, 1 / 3], 2, { fill: "var(--ink)" }),
    spot(average, 6, { fill: "none", stroke: "var(--ink)", "stroke-width": 1.5 }));
}

const CONTESTS = {
  fixed: ["A biased bot", COLORS[3], "The bot plays rock half of the time and never learns, so the best answer is always paper."],
  learner: ["Plain self-play", COLORS[1], "Two learners each chase the other's last habit, so they circle the even mix and never settle."],
  kept: ["League, weights kept", COLORS[2], "One learner meets frozen copies of itself, one for every 100 rounds. Once it is sure of a move, it hardly learns."],
  fresh: ["League, fresh learners", COLORS[0], "Every 100 rounds the learner joins the pool, and a new one learns to beat them all. This is fictitious play."],
};
const fixed2 = (number) => number.toFixed(2);

function contestCard([key, { path, checks }]) {
  const [title, color, note] = CONTESTS[key], colors = [color, "#8b95a3"], { round, now, past, mixture } = checks.at(-1);
  const paths = path[0].map((_, i) => path.map((mixes) => mixes[i])), x = path.map((_, i) => (i && (i * round) / (path.length - 1)));
  const lines = paths.map((each, i) => ({ label: i ? "its rival's" : "chance of rock", color: colors[i], x, y: each.map(([rock]) => rock) }));
  const mix = (chances) => percents(chances).map((each) => `${each}%`).join(" / ");
  return card([dot(color), title], note, el(".outcome",
    simplex(paths, colors, mixture),
    table(["", "Rock / paper / scissors", "Loses"], [["Now", mix(paths[0].at(-1)), fixed2(now)], ["Past", mix(mixture), fixed2(past)]]),
    chart(lines, { xLabel: "round", format: percent, range: [0, 1], height: 150, wholeX: round <= 10_000 })));
}

function comparison(courses) {
  const last = (key) => courses[key].checks.at(-1), { round } = last("fresh");
  const exploitability = (title, note, measure) => card(title, note, chart(
    Object.entries(courses).map(([key, { checks }]) => ({ label: CONTESTS[key][0], color: CONTESTS[key][1], x: checks.map((each) => each.round), y: checks.map((each) => each[measure]) })),
    { xLabel: "round", format: fixed2, range: [0, 1], height: 220, wholeX: round <= 10_000 }));
  const [plain, fresh, kept] = ["learner", "fresh", "kept"].map(last);
  const finding = `After ${whole(round)} rounds, a best reply wins ${fixed2(plain.now)} a round from plain self-play, and ${fixed2(plain.past)} from its average. ` +
    `It wins ${fixed2(fresh.now)} from a league's newest fresh learner, and ${fixed2(fresh.past)} from the whole pool. ` +
    `With weights kept, it wins ${fixed2(kept.now)} and ${fixed2(kept.past)}.`;
  return [
    el("p", el("strong", round ? finding : "All start at the even mix, which nothing can beat. Play some rounds, and see who stays near it.")),
    el(".grid.halves",
      exploitability("Exploitability now", "What the best reply to the learner wins a round: 0 from the even mix, and 1 from a single move.", "now"),
      exploitability("Exploitability of its past", "The same for a mixture: a league's pool, or else the learner's average over all rounds.", "past")),
    el(".grid.quarters", Object.entries(courses).map(contestCard)),
    el("p.note", "In a triangle, a corner is one move alone. The small dot is the even mix, and the ring the mixture of the learner's past. \"Loses\" is the exploitability."),
  ];
}

function learners() {
  let bench, courses;
  const alpha = field("Alpha", { value: 0.05, min: 0, max: 100, step: 0.01 }), plots = el("");
  const draw = () => redraw(plots, () => comparison(courses));
  const start = () => attempt(section, async () => {
    ({ bench, courses } = await ask("start", { seed: freshSeed() }));
    await draw();
  });
  const more = (rounds) => button(`${whole(rounds)} more rounds`, () => attempt(section, async () => {
    for (const [key, { path, checks }] of Object.entries(await ask("more", { bench, rounds, alpha: valueOf(alpha) }))) {
      courses[key].path.push(...path);
      courses[key].checks.push(...checks);
    }
    await draw();
  }));
  const section = el("section", el("h2", "Rock, paper, scissors"),
    el("p", "The same learner meets four kinds of opponent, side by side. After each round it makes its move likelier if that paid better than usual."),
    el(".row", more(1000), more(5000), button("Start again", start), alpha),
    el("p.note", "Alpha is the learning rate: how far one round moves the learner. At 0 it learns nothing; a large one learns fast, and overshoots."),
    alarm(), plots);
  start();
  return section;
}

function calculator() {
  const inputs = [["A", 1200], ["B", 1000], ["K", 32]].map(([name, value]) => field(name, { value, onchange: work }));
  const result = el(""), section = card("One game", "A rating moves by K times the surprise: the score, less what was expected.", el(".row", inputs), alarm(), result);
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
    el(".row", hidden, k, games, button("Simulate", simulate)), alarm(), result);
  simulate();
  return section;
}

MAIN.append(learners(), el("h2", "Elo"), el(".grid.halves", calculator(), truth()));
