// Line charts, by uPlot, and heat maps.

/**
 * A chart that follows its width and the colour scheme. A line has label, color, x and y, and may
 * have a band from low to high, or be dashed (2 is finer than 1), dots, bars or unlisted.
 */
function chart(lines, { xLabel, format = brief, range, height = 190, onPick, mark, wholeX = onPick } = {}) {
  const host = el(".chart");
  const tables = [], series = [{ label: xLabel, value: (_, x) => brief(x) }], bands = [];
  for (const line of lines) {
    if (line.low) {
      bands.push({ series: [series.length, series.length + 1], fill: `${line.color}30` });
      tables.push([line.x, line.high], [line.x, line.low]);
      series.push(...[0, 1].map(() => ({ unlisted: true, width: 0, spanGaps: true, points: { show: false } })));
    }
    tables.push([line.x, line.y]);
    series.push({
      label: line.label, stroke: line.color, unlisted: line.unlisted, spanGaps: true,
      width: line.dashed ? 1.5 : 2, dash: [undefined, [5, 5], [1, 4]][Number(line.dashed ?? 0)], value: (_, y) => (y == null ? "" : format(y)),
      points: { show: Boolean(line.dots) || line.x.length === 1, size: 8, fill: line.color },
      ...(line.dots && { paths: () => null }),
      ...(line.bars && { paths: uPlot.paths.bars({ size: [0.85] }), fill: line.color, width: 0 }),
    });
  }
  const ink = () => themed("faint"), grid = { stroke: () => themed("line"), width: 1 };
  const axis = { stroke: ink, grid, ticks: { show: false }, font: "12px system-ui" };
  const drawMark = ({ ctx, bbox }) => {
    ctx.fillStyle = themed("ink");
    ctx.fillRect(plot.valToPos(mark(), "x", true) - 1, bbox.top, 2, bbox.height);
  };
  const plot = new uPlot({
    width: 300, height, series, bands, padding: [10, 24, 0, 0],
    scales: { x: { time: false }, y: range ? { range } : {} },
    axes: [
      { ...axis, size: 24, label: xLabel, labelSize: 18, labelFont: axis.font, ...(wholeX && { incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000] }) },
      { ...axis, size: 54, values: (_, ticks) => ticks.map(format) },
    ],
    // uPlot takes a click near an edge for a drag, and would swallow it.
    cursor: { y: false, drag: onPick ? { x: false, click() {} } : {} },
    legend: { markers: { width: 0, fill: (_, index) => series[index].stroke } },
    hooks: { draw: mark ? [drawMark] : [] },
  }, uPlot.join(tables), host);
  const listed = series.filter((each) => !each.unlisted).length > 2;
  host.querySelectorAll(".u-series").forEach((row, index) => {
    if (series[index].unlisted || index === 0) row.style.display = "none";
    if (!listed) row.querySelector("th").style.pointerEvents = "none";
  });
  if (onPick) plot.over.onclick = (event) => onPick(plot.posToIdx(event.offsetX));
  const sizes = new ResizeObserver(() => {
    if (host.clientWidth) return requestAnimationFrame(() => plot.setSize({ width: host.clientWidth, height }));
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
  const heading = (name) => el("th", { title: name }, el("span", name));
  const box = (found) => {
    if (!found) return el("td", { style: { background: "var(--paper)" } });
    const color = `color-mix(in srgb, ${COLORS[found.heat < 0 ? 1 : 0]} ${75 * Math.abs(found.heat)}%, var(--cell))`;
    return el(found.mark ? `td.${found.mark}` : "td", { title: found.title, style: { background: color } }, found.text);
  };
  const body = rows.map((name, row) => el("tr", heading(name), columns.map((_, column) => box(cell(row, column)))));
  return el(".scroll", el("table.heat", el("thead", el("tr", el("th"), columns.map(heading))), el("tbody", body)));
}
