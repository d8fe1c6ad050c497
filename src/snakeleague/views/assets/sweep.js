// The page of `sweep`.

const { game, seeds, games, players, verdict, warning, standings: [headers, rows], settings, measures, xLabel, curves } = DATA;
const CURVES = {
  newest: ["Exploitability of the newest snapshot", "What a best response gains in a game against it, exactly. 0 is unbeatable."],
  mixture: ["Exploitability of the pool's mixture", "The same, against a player that draws a snapshot for each game."],
  elo: ["Rating", "Each snapshot's Elo above the game's first bot, from its own run's games. Those flatter a run, so judge by the standings.", signed],
  return: ["Rating", "Each snapshot's mean return against the game's first bot, as its own run's games rate it. Those flatter a run, so judge by the standings."],
  entropy: ["Entropy", "How undecided the policy is. A variant that reaches 0 early has stopped exploring."],
  length: ["Game length", "Turns in a training game."],
  decisions: ["Decisions", "Moves chosen in training so far, by all seats. It shows who had more experience for the same budget."],
};
const colorOf = (index) => COLORS[index % COLORS.length];

const byVariant = (lines) => lines.map(([name, ...cells], index) => [el("", { style: { minWidth: "min(11em, 30vw)" } }, dot(colorOf(index)), name), ...cells]);

function curveCard([key, bands]) {
  const [title, note, format] = CURVES[key];
  const lines = bands.map((band, index) => ({ ...band, label: rows[index][0], color: colorOf(index), dashed: Math.floor(index / COLORS.length) }));
  return card(title, note, chart(lines, { xLabel, format, height: 240 }));
}

const details = el("");
function show(index) {
  const { differences, better, seeds: values } = measures[index];
  const pairs = differences.map(([ahead, behind, lead, word]) => [[ahead, el("span.note", ` ${better} than `), behind], lead, word === "real" ? el("b", word) : word]);
  details.replaceChildren(el(".grid.halves",
    pairs.length > 0 && card("Which differences are real?",
      `Here ${better} is better. ` + "A difference is real if it is larger than its margin. The margins allow for the spread of the seeds and for the number of pairs (Games-Howell, 95%). One that may be luck is no proof of equality.",
      table(["Pair", "By", "Verdict"], pairs)),
    card("Each seed", "Runs with the same settings differ by this much.", table(["Variant", ...values[0].slice(1).map((_, seed) => `seed ${seed + 1}`)], byVariant(values)))));
}

MAIN.append(el("",
  el("p.note", `${game}. ${seeds} seeds of each variant, played by ${players.join(" or ")}.`),
  verdict.map((line) => el("p", el("strong", line))), el("p.alarm", warning),
  card("Standings",
    `Means, with 95% intervals over the seeds. The first column decides, and ${measures[0].better === "lower" ? "is exact for each run: lower is better" : `is from one round robin of up to ${plural(games, "game")} a pair, with the mean at 0`}. A run that clearly loses to its own past has forgotten something.`,
    table(headers, byVariant(rows))),
  settings[1].length > 0 && card("Settings", "All those on which the variants differ, including the defaults that a given setting has moved.", table(...settings)),
  el("h2", "Differences"), tabs(measures.map(({ name }) => name), show), details,
  el("h2", "Training"), el("p.note", "A line is the mean of the seeds, and its band reaches from the lowest seed to the highest."),
  el(".grid.halves", Object.entries(curves).map(curveCard))));
for (const heading of MAIN.querySelector("thead").rows[0].cells) Object.assign(heading.style, { whiteSpace: "normal", overflowWrap: "normal" });
