// The page of `report`: one tournament, or some runs laid over each other.

const CAUSES = {
  "wall-collision": "wall", "snake-self-collision": "own body", "snake-collision": "other body",
  "head-collision": "head to head", "out-of-health": "starved", hazard: "hazard",
};
const METRICS = [
  ["Won, drawn, lost", "The learner's seats in training games. Against itself this stays even; many draws mean that it has learned to die together.", { wins: "won", draws: "drawn", losses: "lost" }, percent],
  ["Game length", "Turns in a training game. It should climb early, as the learner stops dying by accident.", { length: "turns" }],
  ["Entropy", "How undecided the policy is. A slow fall is learning; a drop to 0 means that it tries nothing new.", { entropy: "entropy" }],
  ["Value loss", "The critic's squared error. It need not fall: better games can be harder to predict.", { value_loss: "value loss" }],
  ["Explained variance", "The share of the returns' variance that the critic foresaw. It should climb: at 0 or below, the policy learns from noise.", { explained_variance: "explained" }, percent, (_, low) => [Math.max(Math.min(low, 0), -1), 1]],
  ["Clip fraction", "The share of samples that an update moved past PPO's clip. Much above 20%, steps are too large; at 0 the clip never binds.", { clip_fraction: "clipped" }, percent, (_, low, high) => [0, Math.max(1.1 * high, 0.2)]],
  ["KL", "How far an update moves the policy. Spikes mean steps that are too large.", { kl: "KL" }],
  ["Policy loss", "What the update minimises. It says little of strength.", { policy_loss: "policy loss" }],
  ["Speed", "Decisions a second, by all seats. Dips are rating games, or other work on the machine.", { speed: "decisions/s" }],
];
const HABITS = {
  territory: ["Space: territory", "The share of the board that it reaches first, in games against heuristic."],
  centre: ["Space: the centre", "The share of those turns with its head in the middle half of both axes."],
  dodges: ["Tracking: dodging", "How often it avoids a cell that a head at least as long can enter, if it has the choice."],
  strikes: ["Tracking: striking", "How often it takes a cell that only a shorter head can enter, if it has the choice."],
  head_to_heads: ["Tracking: head-to-heads won", "Of those in its games against heuristic. A tie counts half."],
  patience: ["Patience", "How much more often it heads for near food that it would reach first than for food that a rival would."],
  endgame: ["Endgame sense", "How much more often it prefers space to food on a full board than on an empty one."],
};
const DIFFERENCES = ["patience", "endgame"];
const TRENDS = { up: "rose", down: "fell", level: "did not clearly change" };
const MINUTES = { xLabel: "minutes of training" };
let chosenRun = 0;
const watched = new Map(); // By subject, the sample game that the reader has taken up.

const lineOf = (run, label, x, y) => ({ label, color: run.color, x, y });
const counted = (count, noun) => [whole(count), nounFor(count, noun)];
const hasPoints = (lines) => lines.some(({ y }) => y.some((each) => each != null));

const hundredths = (number) => (number == null ? "–" : `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(2)}`);

/** Ratings compare only within one game and on one scale, so each scale has its own chart. A small game is judged by its exploitability instead. */
function ratingCards(all) {
  const runs = all.filter((run) => !run.circling.exploitability);
  const scale = ({ game, anchor, stake }) => JSON.stringify([game, anchor, stake]), scales = [...new Set(runs.map(scale))];
  return scales.map((each) => ratingCard(runs.filter((run) => scale(run) === each), scales.length > 1));
}

function ratingCard(runs, oneOfMany) {
  const lines = runs.flatMap((run) => {
    const { minutes, rating, low, high, promoted } = run.snapshots, those = (values) => values.filter((_, i) => promoted[i] || i === run.best);
    return [
      { ...lineOf(run, run.name, minutes, rating), low, high },
      { ...lineOf(run, "promoted", those(minutes), those(rating)), dots: true, unlisted: true },
    ];
  });
  const { anchor, stake } = runs[0], levels = runs.find((run) => run.level != null)?.levels ?? {};
  const marks = Object.entries(levels).map(([name, y]) => ({ name: name.replace("-", " "), y }));
  const note = `Each snapshot's ${stake ? "mean return against" : "Elo above"} ${anchor}, with its 95% interval, from one fit of all rated games. A large dot is a snapshot that became the best.${marks.length ? " The dashed lines are fixed levels." : ""}`;
  return card(oneOfMany ? `Rating: ${runs[0].game}` : "Rating", note, chart(lines, { ...MINUTES, height: 400, format: stake ? hundredths : signed, marks }));
}

/** Among several runs a colour stands for a run, so there each measure has a chart of its own. */
function metricCards(runs, [title, note, names, format, range]) {
  const keys = Object.keys(names), line = (run, key) => lineOf(run, run.name, run.metrics.minutes, run.metrics[key]);
  const shares = runs.length === 1 && "wins" in names;
  const drawn = (heading, lines) => card(heading, note, hasPoints(lines) ? chart(lines, { ...MINUTES, format, range, shares }) : el("p", "Not recorded."));
  if (runs.length === 1) return drawn(title, keys.map((key, i) => ({ ...line(runs[0], key), label: names[key], color: COLORS[[0, 2, 1][i]] })));
  return keys.map((key) => drawn(keys.length > 1 ? `Games ${names[key]}` : title, runs.map((run) => line(run, key))));
}

function habitCard(runs, key) {
  const lines = [], findings = [], floor = DIFFERENCES.includes(key) ? -1 : 0;
  const about = (share, margin) => (margin >= 0.005 ? `${percent(share)}\u00a0±\u00a0${Math.round(100 * margin)}` : percent(share));
  for (const run of runs) {
    const { value, margin, heuristic, heuristic_margin, trend } = run.habits[key];
    const edge = (side) => value.map((y, i) => (y == null ? null : Math.min(Math.max(y + side * margin[i], floor), 1)));
    const rest = `${about(value.at(-1), margin.at(-1))}${heuristic == null ? "" : `; heuristic has ${about(heuristic, heuristic_margin)}`}.`;
    const finding = value.at(-1) == null ? "Too few cases to tell." : trend in TRENDS ? `It ${TRENDS[trend]}, from ${about(value[0], margin[0])} to ${rest}` : `It ends at ${rest}`;
    findings.push(el("p", runs.length > 1 && dot(run.color), finding));
    lines.push({ ...lineOf(run, run.name, run.probed, value), low: edge(-1), high: edge(1) });
    const baseline = { ...lineOf(run, "heuristic", run.probed, run.probed.map(() => heuristic)), dashed: true };
    lines.push(runs.length > 1 ? { ...baseline, unlisted: true } : { ...baseline, color: "#8b95a3" });
  }
  return card(...HABITS[key], findings, hasPoints(lines) && chart(lines, { ...MINUTES, format: percent, height: 170 }));
}

function pairingsCard({ pairings, kind }) {
  if (!pairings) return null;
  const { names, scores, games, cycles, forgotten } = pairings;
  const has = (pairs, row, column) => pairs.some(([a, b]) => a === row && b === column);
  const links = cycles.flatMap((cycle) => cycle.map((player, i) => [player, cycle[(i + 1) % cycle.length]]));
  const score = (row, column) => (row < column ? percents([scores[row][column], scores[column][row]])[0] : percents([scores[column][row], scores[row][column]])[1]);
  const map = heatMap(names, names, (row, column) => games[row][column] > 0 && {
    text: score(row, column), heat: 2 * scores[row][column] - 1,
    title: `${names[row]} against ${names[column]}: ${plural(games[row][column], "game")}`,
    mark: has(forgotten, row, column) ? "forgotten" : has(links, row, column) && "cycle",
  });
  const found = [
    ...cycles.map((cycle) => `Cycle (dashed): ${[...cycle, cycle[0]].map((i) => names[i]).join(" beats ")}.`),
    ...forgotten.slice(0, 5).map(([row, column]) => `Forgetting (red frame): ${names[row]} loses to the earlier ${names[column]}.`),
  ];
  const [note, none] = kind === "run"
    ? ["The row's score against the column, in percent; snapshots go by their iterations. Steady progress is green below the diagonal.", "No clear cycle, and no clear forgetting."]
    : ["The row's score against the column, in percent, by what the standings go by.", "No clear cycle."];
  return card("Head to head", note, map, found.length ? el("ul", found.map((text) => el("li", text))) : el("p", none));
}

function opponentsCard({ opponents: { rows, columns, games } }) {
  const map = heatMap(rows, columns, (row, column) => {
    const count = games[row][column], total = games[row].reduce((a, b) => a + b), shares = games[row].map((each) => each / total);
    return count > 0 && { text: percents(shares)[column], heat: Math.sqrt(shares[column]), title: plural(count, "game") };
  });
  const note = "Whom the learner met up to each row's iteration, in percent of its games against others. A long row keeps old opponents in play.";
  return card("Opponents", note, rows.length ? map : el("p", "It met nobody but itself."));
}

/** A game that the reader has touched stays as it is, even when a live report has newer ones. */
function samplesCard({ name, samples }, note) {
  const held = watched.get(name), stage = el("");
  const games = !held || samples.some(({ label }) => label === held.label) ? samples : [...samples, held];
  let shown;
  function show(index) {
    const { label, story } = games[index];
    shown = label === held?.label ? held : { label, view: viewer(story, { opening: 0.3 }) };
    stage.replaceChildren(shown.view);
  }
  const first = held ? games.findIndex(({ label }) => label === held.label) : games.length - 1;
  const hold = () => void watched.set(name, shown);
  const section = card("Sample games", note, tabs(games.map(({ label }) => label), show, first), stage);
  for (const type of ["click", "input", "focusin"]) section.addEventListener(type, hold);
  return section;
}

function runDetails(run) {
  const warnings = run.warnings.map(([iteration, text]) => el("li", `Iteration ${whole(iteration)}: ${text}`));
  const deaths = Object.entries(run.deaths ?? {}).map(([cause, y]) => ({ label: CAUSES[cause], color: COLORS[Object.keys(CAUSES).indexOf(cause)], x: run.probed, y }));
  return el("",
    el(".grid.halves", circlingCard(run)),
    el(".grid.halves", pairingsCard(run), opponentsCard(run)),
    el(".grid.halves",
      deaths.length > 0 && card("Causes of death", "In fresh games of a snapshot against itself. Walls and bodies mean that it was trapped, as plain suicide is masked.", chart(deaths, { ...MINUTES, format: percent, shares: true })),
      card("Warnings", "What the league noticed during the run, and what to change.", warnings.length ? el("ul", warnings) : el("p", "None."))),
    run.samples && samplesCard(run, "A game of middling length, of a snapshot against itself, with sampled moves."));
}

/** The answer stands out from its grounds. */
function verdictOf({ verdict }) {
  const [answer, ...grounds] = verdict.replace(/ -(?=\d)/g, " −").split(/(?=: )/);
  return el("p", el("strong", answer), grounds);
}

const unfinished = (subject) => subject.unfinished !== "" && el("p.alarm.unfinished", subject.unfinished);

function runsReport(runs) {
  runs.forEach((run, i) => (run.color = COLORS[i]));
  const strength = ({ snapshots: { rating, low, high }, best, anchor, stake, level, circling: { exploitability } }) => {
    if (exploitability) return [[exploitability.newest[best].toFixed(3), "exploitability of the best"]];
    if (stake) return [[`${hundredths(rating[best])} ± ${((high[best] - low[best]) / 2).toFixed(2)}`, `mean return of the best against ${anchor}`]];
    const elo = [`${signed(rating[best])} ± ${whole((high[best] - low[best]) / 2)}`, `Elo of the best, with ${anchor} at 0`];
    return level == null ? [elo] : [elo, [level.toFixed(1), "its level, of 10"]];
  };
  const facts = ({ snapshots: { minutes }, decisions }) => [
    minutes.at(-1) < 2 ? counted(60 * minutes.at(-1), "second") : [brief(minutes.at(-1)), "minutes"], [brief(decisions), "decisions"], counted(minutes.length, "snapshot"),
  ];
  const snakes = runs.filter((run) => run.habits), details = el("");
  const picker = tabs(runs.map(({ name }) => name), (index) => details.replaceChildren(runDetails(runs[(chosenRun = index)])), chosenRun);
  return [
    ...runs.flatMap((run) => [el("p.note", runs.length > 1 && [dot(run.color), `${run.name}: `], run.game), unfinished(run), verdictOf(run), figures(...strength(run), ...facts(run))]),
    exploitabilityCards(runs), ratingCards(runs),
    el("h2", "Training"), el(".grid", METRICS.flatMap((metric) => metricCards(runs, metric))),
    snakes.length > 0 && [
      el("h2", "What did it learn?"),
      el("p.note", "Four habits that no reward names, from the first snapshot to the last, playing greedily. Bands and ± are 95% intervals, and dashes are heuristic in the same test."),
      el(".grid", Object.keys(HABITS).map((key) => habitCard(snakes, key))),
    ],
    el("h2", "The league"), runs.length > 1 && picker, details,
  ];
}

function tournamentReport(arena) {
  const { players, deaths, lengths } = arena, causes = Object.keys(deaths);
  const byReturn = players.some((p) => p.mean_return != null), between = (format, ...ends) => (ends[0] == null ? "–" : `${format(ends[0])} (${format(ends[1])} to ${format(ends[2])})`);
  const strength = (p) => (byReturn ? [between(hundredths, p.mean_return, p.return_low, p.return_high)] : [
    p.elo == null ? "–" : p.name === arena.anchor ? "0" : `${signed(p.elo)} ± ${whole(p.high - p.elo)}`, between(percent, p.score, p.score_low, p.score_high), p.mean_place?.toFixed(2) ?? "–",
  ]);
  const standing = (p) => [
    [p.name, el(".note", p.manner)], ...strength(p), whole(p.games), [p.wins, p.draws, p.losses].map(whole).join(" / "), brief(p.mean_turns), whole(p.timeouts + p.errors),
  ];
  const died = heatMap(players.map(({ name }) => name), causes.map((cause) => CAUSES[cause]), (row, column) => {
    const share = deaths[causes[column]][row];
    return share > 0 && { text: percents(causes.map((cause) => deaths[cause][row]))[column], heat: -share, title: plural(players[row].deaths[causes[column]], "death") };
  });
  return [
    el("p.note", arena.terms), unfinished(arena), arena.findings.map((text) => el("p", text)),
    figures(counted(arena.games, "game"), counted(players.length, "player"), [brief(arena.mean_turns), arena.mean_turns === 1 ? "turn a game" : "turns a game"]),
    card("Standings", `${arena.key} Where intervals overlap, more games may change the order.`,
      table(["Player", ...(byReturn ? ["Mean return"] : ["Elo", "Score", "Mean place"]), "Games", "Won / drawn / lost", "Turns lived", "Bad answers"], players.map(standing))),
    el(".grid", pairingsCard(arena), causes.length > 0 && card("Causes of death", "In percent of each player's deaths.", died),
      card("Game length", "Many very short games point to blunders or to bad answers.", chart([{ label: "games", color: COLORS[0], x: lengths.turns, y: lengths.games, bars: true }], { xLabel: "turns", range: [0, Math.max(...lengths.games)] }))),
    arena.samples.length > 0 && samplesCard(arena, "The first, one from the middle and the last, up to turn 1,000."),
  ];
}

const status = el("p.note", { role: "status" }), content = el("");
MAIN.append(status, content);

const parts = (subjects) => [el("", ...(subjects[0].kind === "run" ? runsReport(subjects) : tournamentReport(subjects[0])))];

async function follow() {
  const tab = String(Math.random());
  let news = { stamp: "" }, undrawn = null;
  try {
    for (;;) {
      news = await ask("news", { tab, stamp: news.stamp });
      undrawn = news.subjects ?? undrawn;
      // A redraw would end a drag.
      if (undrawn && (news.final || !content.matches(":active"))) {
        await redraw(content, () => parts(undrawn));
        undrawn = null;
      }
      content.classList.toggle("running", news.running);
      if (news.headline !== status.textContent) status.textContent = news.headline;
      await ask("pause", null);
    }
  } catch (error) {
    content.classList.remove("running");
    if (!news.final) status.textContent = `${error.message} The page no longer follows its folder; \`snakeleague report\` draws what is there.`;
  }
}

if (DATA.live) {
  Object.assign(status, { className: "live", textContent: "Drawing the report…" });
  follow();
} else content.append(...parts(DATA.subjects));
