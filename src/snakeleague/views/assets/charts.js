// Line charts, by uPlot, and heat maps.

const MOST_MARKS = 50, HOVER_REACH = 12;

/**
 * A chart that follows its width and the colour scheme. A line has label, color, x and y, and may
 * have a band from low to high, or be dashed (2 is finer than 1), dots, bars or unlisted. The legend
 * hides a line with its band, and with the unlisted lines of its colour. `marks` are named heights.
 * `shares` says that the lines are the parts of one whole.
 */
function chart(lines, { xLabel, format = brief, range, height = 190, onPick, mark, marks = [], shares = false, wholeX = onPick } = {}) {
  const host = el(".chart"), tip = el(".tip", { hidden: true });
  const tables = [], series = [{ label: xLabel }], bands = [];
  for (const line of lines) {
    if (line.low) {
      bands.push({ series: [series.length, series.length + 1], fill: `${line.color}30` });
      tables.push([line.x, line.high], [line.x, line.low]);
      series.push(...[0, 1].map(() => ({ line, unlisted: true, width: 0, spanGaps: true, points: { show: false } })));
    }
    tables.push([line.x, line.y]);
    const marked = line.x.length === 1 || (line.x.length <= MOST_MARKS && !line.dashed);
    series.push({
      line, label: line.label, stroke: () => painted(line.color), unlisted: line.unlisted, spanGaps: true,
      width: line.dashed ? 1.5 : 2, dash: [undefined, [5, 5], [1, 4]][Number(line.dashed ?? 0)],
      points: { show: Boolean(line.dots) || (marked && !line.bars), size: line.dots ? 11 : 5, fill: () => painted(line.color) },
      ...(line.dots && { paths: () => null }),
      ...(line.bars && { paths: uPlot.paths.bars({ size: [0.85] }), fill: line.color, width: 0 }),
    });
  }
  const listed = [...series.keys()].filter((index) => index && !series[index].unlisted);

  function hideAlong(_, index, { show }) {
    const { line, unlisted } = series[index] ?? {};
    if (unlisted || show === undefined) return;
    series.forEach((other, i) => {
      if (other.unlisted && (other.line === line || (other.line.unlisted && other.line.color === line.color))) plot.setSeries(i, { show });
    });
  }
  /** Lines need not share their x. Each answers with its own nearest point, and only along its length. */
  function nearest(_, index, joined, x) {
    if (!index) return joined;
    const { line, unlisted } = series[index], xs = plot.data[0], ys = plot.data[index], at = (each) => plot.valToPos(each, "x");
    const reach = line.bars ? Infinity : HOVER_REACH;
    if (unlisted || at(x) < at(line.x[0]) - reach || at(x) > at(line.x.at(-1)) + reach) return null;
    let best = null;
    xs.forEach((each, i) => ys[i] !== undefined && (best === null || Math.abs(each - x) < Math.abs(xs[best] - x)) && (best = i));
    return best;
  }
  function showTip({ cursor: { left, idxs }, data, over }) {
    const parts = shares && percents(listed.map((i) => data[i][idxs[i]] ?? 0));
    const rows = listed.filter((i) => left >= 0 && plot.series[i].show && data[i][idxs[i]] != null).map((i) => {
      const { line } = series[i], x = data[0][idxs[i]], value = (offset) => format(data[i - offset][idxs[i]]);
      return el("", dot(line.color), el("b", parts ? `${parts[listed.indexOf(i)]}%` : value(0)), line.low && ` (${value(1)} to ${value(2)})`, ` at ${wholeX || x >= 100 ? whole(x) : brief(x)}`);
    });
    tip.replaceChildren(...rows);
    tip.hidden = !rows.length;
    Object.assign(tip.style, left < over.clientWidth / 2 ? { left: "", right: 0 } : { left: 0, right: "" });
  }
  /** uPlot would draw all zeros up to 100, and close shares between ticks that read alike. */
  function fitted(_, low, high) {
    if (low === 0 && high === 0) return [0, 1];
    return low == null ? [0, 1] : format === percent && high - low < 0.05 ? widened(low, high) : uPlot.rangeNum(low, high, 0.1, true);
  }
  const widened = (low, high) => (high > 0.95 && high <= 1 ? [high - 0.05, high] : [low, low + 0.05]);
  const barRange = (_, low, high) => [low - (lines[0].x[1] - lines[0].x[0] || 1), high + (lines[0].x[1] - lines[0].x[0] || 1)];
  const ink = () => themed("faint"), grid = { stroke: () => themed("line"), width: 1 };
  const axis = { stroke: ink, grid, ticks: { show: false }, font: "12px system-ui" };
  const drawMark = ({ ctx, bbox }) => {
    ctx.fillStyle = themed("ink");
    ctx.fillRect(plot.valToPos(mark(), "x", true) - 1, bbox.top, 2, bbox.height);
  };
  const drawHeights = ({ ctx, bbox }) => {
    ctx.save();
    Object.assign(ctx, { strokeStyle: ink(), fillStyle: ink(), lineWidth: devicePixelRatio, textAlign: "center", textBaseline: "top" });
    ctx.setLineDash([4 * devicePixelRatio, 4 * devicePixelRatio]);
    for (const { name, y } of marks) {
      const top = plot.valToPos(y, "y", true), right = bbox.left + bbox.width;
      if (top < bbox.top || top > bbox.top + bbox.height) continue;
      ctx.stroke(new Path2D(`M${bbox.left} ${top}H${right}`));
      ctx.fillText(name, bbox.left + 0.9 * bbox.width, top + 3 * devicePixelRatio);
    }
    ctx.restore();
  };
  const plot = new uPlot({
    width: 300, height, series, bands, padding: [10, 24, 0, 0],
    scales: { x: { time: false, ...(lines[0].bars && { range: barRange }) }, y: { range: range ?? fitted } },
    axes: [
      { ...axis, size: 24, label: xLabel, labelSize: 18, labelFont: axis.font, ...(wholeX && { incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000] }) },
      { ...axis, size: 54, values: (_, ticks) => ticks.map(format) },
    ],
    // uPlot takes a click near an edge for a drag, and would swallow it.
    cursor: { y: false, dataIdx: nearest, points: { size: 9 }, drag: onPick ? { x: false, click() {} } : {} },
    legend: { live: false, markers: { width: 3, stroke: (_, i) => series[i].stroke && legible(series[i].line.color), dash: (_, i) => ["solid", "dashed", "dotted"][Number(series[i].line?.dashed ?? 0)] } },
    hooks: { draw: mark ? [drawMark] : [drawHeights], setSeries: [hideAlong], setCursor: [showTip] },
  }, uPlot.join(tables), host);
  plot.over.append(tip);
  host.querySelectorAll(".u-series").forEach((row, index) => {
    row.hidden = Boolean(series[index + 1].unlisted);
    if (listed.length < 2) row.querySelector("th").style.pointerEvents = "none";
  });
  if (onPick) plot.over.onclick = (event) => onPick(plot.posToIdx(event.offsetX));
  host.plot = plot;
  host.fit = () => plot.setSize({ width: host.clientWidth, height });
  /** Take over what the reader has hidden, and zoomed in on, in the chart that this one replaces. */
  host.succeed = ({ plot: old }) => {
    const hidden = old.series.filter(({ show, unlisted }) => !show && !unlisted).map(({ label }) => label);
    for (const index of listed) if (listed.length > 1 && hidden.includes(series[index].label)) plot.setSeries(index, { show: false });
    const { min, max } = old.scales.x;
    const zoomed = min > old.data[0][0] || max < old.data[0].at(-1), grown = plot.data[0].at(-1) >= old.data[0].at(-1);
    if (zoomed && grown && max > plot.data[0][0]) plot.setScale("x", { min, max }); // A chart that starts again shows all it has.
  };
  const sizes = new ResizeObserver(() => {
    if (host.clientWidth) return requestAnimationFrame(host.fit);
    if (host.isConnected) return;
    sizes.disconnect();
    DARK.removeEventListener("change", host.redraw);
    plot.destroy();
  });
  sizes.observe(host);
  host.redraw = () => plot.redraw(false);
  DARK.addEventListener("change", host.redraw);
  return host;
}

/** `cell(row, column)` gives null, or text, title, mark, and a heat from -1 to 1. */
function heatMap(rows, columns, cell) {
  // No name is cut short, as two may differ anywhere. Long ones stand only once, with a number.
  const numbered = rows === columns && rows.some((name) => name.length > 24);
  const heading = (name) => el("th", el("span", name));
  const top = columns.map((name, i) => (numbered ? el("th.number", { title: name }, `${i + 1}`) : heading(name)));
  const box = (found) => {
    if (!found) return el("td", { style: { background: "var(--paper)" } });
    const color = `color-mix(in srgb, ${COLORS[found.heat < 0 ? 1 : 0]} ${75 * Math.abs(found.heat)}%, var(--cell))`;
    return el(found.mark ? `td.${found.mark}` : "td", { title: found.title, style: { background: color } }, found.text);
  };
  const body = rows.map((name, row) => el("tr", heading(numbered ? `${row + 1}. ${name}` : name), columns.map((_, column) => box(cell(row, column)))));
  return el(".scroll", el("table.heat", el("thead", el("tr", el("th"), top)), el("tbody", body)));
}
