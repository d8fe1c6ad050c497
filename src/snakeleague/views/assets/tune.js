// The page of `tune`.

const { verdict, gain, faults, game, leads, parameters, values, starts, latest } = DATA;
const x = leads.map((_, index) => index + 1), xLabel = "generation";
const column = (key) => leads.map((lead) => lead[key]);
const lead = { label: "Elo", color: COLORS[0], x, y: column("elo"), low: column("low"), high: column("high") };
const level = (y) => ({ label: "start", color: COLORS[7], dashed: true, unlisted: true, x, y: x.map(() => y) });
const status = gain === null ? "So far" : gain ? "Tuned" : "Tried";

/** The values that the verdict stands behind, ready to copy. `gain` is null until they are tested. */
function valuesCard() {
  const title = gain === null ? "The values so far" : gain ? "Use these values" : "Keep these values";
  const pairs = Object.entries(gain === false ? starts : latest);
  const known = pairs.filter(([, value]) => value !== null).map((pair) => pair.join("="));
  const unknown = pairs.filter(([, value]) => value === null).map(([name]) => name);
  return card(title, known.length > 0 && "For your snake's source, or a server's environment. A click selects them.",
    known.length > 0 && [
      el("pre", el("code", known.join("\n"))),
      el("p.note", "To try them without an edit, add this to the snake's file or command when you name it as a player."),
      el("pre", el("code", `,${known.join(",")}`)),
    ],
    unknown.length > 0 && el("p", `Leave ${unknown.join(", ")} unset, so that the snake uses its own default.`));
}

function course({ name, low, high, start }) {
  const lines = [{ label: name, color: COLORS[2], x, y: values.map((each) => each[name]) }, ...(start === null ? [] : [level(start)])];
  const note = `${status}: ${latest[name]}.` + (start === null ? "" : ` It started at ${starts[name]}.`);
  return card(name, note, chart(lines, { xLabel, range: [low, high], wholeX: true }));
}

MAIN.append(el("p.note", game), el("p", el("b", verdict)), ...faults.map((text) => el("p.alarm", text)),
  valuesCard(),
  card("Lead over the starting values", `In Elo, with its 95% band. A point sums up the last ${DATA.window} generations; only the final test is a verdict.`,
    chart([lead, level(0)], { xLabel, format: signed, height: 240, wholeX: true })),
  el(".grid.halves", parameters.map(course)));
