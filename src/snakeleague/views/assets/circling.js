// A report's pictures of circling: exact exploitability, and every snapshot against every other.

/** One for each small game, as their payoffs differ. */
function exploitabilityCards(runs) {
  const exact = runs.filter((run) => run.circling.exploitability);
  const note = "What a best response would gain in a game, worked out exactly; 0 is unbeatable. The newest snapshot can stay easy to beat while the mixture, which draws one snapshot for each game, becomes safe.";
  return [...new Set(exact.map(({ game }) => game))].map((game) => {
    const lines = exact.filter((run) => run.game === game).flatMap(({ name, color, circling: { exploitability: { iteration, newest, mixture } } }) => {
      const whose = runs.length > 1 ? `${name}: ` : "";
      return [
        { label: `${whose}the pool's mixture`, color, x: iteration, y: mixture },
        { label: `${whose}newest snapshot`, color: whose ? color : COLORS[1], x: iteration, y: newest, dashed: 1 },
      ];
    });
    const top = lines.flatMap(({ y }) => y).reduce((a, b) => Math.max(a, b), 0.01);
    const made = card(`Exploitability: ${game}`, note, chart(lines, { xLabel: "iterations", height: 240, range: [0, 1.05 * top] }));
    made.style.marginBottom = "12px";
    return made;
  });
}

function circlingCard({ snapshots, circling: { iterations, gains, met, nash, exploitability } }) {
  const count = iterations.length, every = Math.ceil(count / 10), heaviest = Math.max(...nash);
  const weights = percents(nash.map((weight) => weight / nash.reduce((a, b) => a + b)));
  if (count < 2) return null;
  const largest = exploitability ? Math.max(...gains.flat(), 0.001) : 0.5;
  const cell = (row, column) => {
    const gain = gains[row][column], known = met[row][column] || row === column;
    const result = exploitability ? `gains ${gain} a game` : `scores about ${percent(0.5 + gain)}${known ? "" : ", by their ratings alone"}`;
    const background = `color-mix(in srgb, ${COLORS[gain < 0 ? 1 : 0]} ${(100 * Math.abs(gain)) / largest}%, var(--cell))`;
    return el("", { title: `${iterations[row]} against ${iterations[column]}: ${result}`, style: { background, aspectRatio: 1, scale: known ? 1 : 0.5 } });
  };
  const label = (text, style) => el("", { style: { position: "relative" } }, el("span.note", { style: { position: "absolute", whiteSpace: "nowrap", fontSize: "11px", lineHeight: 1, ...style } }, text));
  const tick = (index, style) => (index % every ? el("") : label(brief(iterations[index]), style));
  const bar = (row) => el("", { title: `${iterations[row]}: ${weights[row]}% of the Nash mixture`, style: { background: COLORS[2], marginLeft: "6px", width: `${(40 * nash[row]) / heaviest}px` } });
  const style = { display: "grid", gap: "1px", gridTemplate: `34px / 40px repeat(${count}, minmax(0, 1fr)) 48px`, maxWidth: `${Math.min(620, 90 + 44 * count)}px` };
  const map = el(".circling", { style, role: "img", ariaLabel: "Each snapshot's result against each other one" },
    el(""), iterations.map((_, column) => tick(column, { bottom: "3px", left: "50%", translate: "-50%", writingMode: "vertical-rl", rotate: "180deg" })), label("Nash", { bottom: "3px", left: "6px" }),
    iterations.flatMap((_, row) => [tick(row, { right: "4px", top: "50%", translate: "0 -50%" }), ...iterations.map((_, column) => cell(row, column)), bar(row)]));
  const used = iterations.map((iteration, i) => [iteration, weights[i]]).filter(([, weight]) => weight > 0).sort((a, b) => b[1] - a[1]);
  const heavy = used.slice(0, 5).map(([iteration, weight]) => `${whole(iteration)} (${weight}%)`).join(", ");
  const note = [
    `${count < snapshots.iteration.length ? `The latest ${count} snapshots` : "Snapshots"}, by iteration. Green: the row beats the column. Steady progress is green below the diagonal; stripes along it are circling, and orange far below it is forgetting.`,
    exploitability ? "These values are exact." : "These are rough estimates from a few rated games each, and a small square is a pair that never met.",
  ].join(" ");
  return card("Every snapshot against every other", note, map, el("p", `The bars are the Nash mixture, which none of them beats. It holds ${used.length} of ${count}: ${heavy}${used.length > 5 ? " and lighter ones" : ""}.`));
}
