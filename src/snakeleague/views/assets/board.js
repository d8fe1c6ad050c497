// Drawing one position. A cell is y * width + x, with y upwards. Under fog, a body has null for each hidden run.

const STEPS = { up: [0, 1], right: [1, 0], down: [0, -1], left: [-1, 0] };

/** The cell that a move leads to, or null beyond a wall. */
function neighbour({ width, height, wrapped }, cell, move) {
  const x = (cell % width) + STEPS[move][0], y = Math.floor(cell / width) + STEPS[move][1];
  if (!wrapped && (x < 0 || y < 0 || x >= width || y >= height)) return null;
  return ((y + height) % height) * width + ((x + width) % width);
}

/** By cell, the snake that gets there first as tails recede. The longer wins a tie, else nobody. */
function territory(story, frame) {
  const frees = new Map(), owners = new Map();
  let fronts = [];
  frame.snakes.forEach((snake, seat) => {
    snake?.body.forEach((cell, index) => {
      frees.set(cell, Math.max(frees.get(cell) ?? 0, story.growing ? Infinity : snake.body.length - index));
    });
    if (snake) fronts.push([snake.body[0], seat]);
  });
  const length = (seat) => frame.snakes[seat].body.length;
  for (let moves = 1; fronts.length; moves++) {
    const claims = new Map();
    for (const [cell, seat] of fronts) {
      for (const next of Object.keys(STEPS).map((move) => neighbour(story, cell, move))) {
        if (next === null || owners.has(next) || frees.get(next) > moves) continue;
        claims.set(next, (claims.get(next) ?? new Set()).add(seat));
      }
    }
    fronts = [];
    for (const [cell, seats] of claims) {
      const [first, second] = [...seats].sort((a, b) => length(b) - length(a));
      owners.set(cell, second === undefined || length(first) > length(second) ? first : null);
      if (owners.get(cell) !== null) fronts.push([cell, first]);
    }
  }
  return owners;
}

function drawSnake(pen, story, body, color, place) {
  pen.strokeStyle = pen.fillStyle = color;
  pen.lineCap = "round";
  pen.lineWidth = 0.66;
  let heading = null;
  body.forEach((cell, index) => {
    if (cell === null) return;
    const next = body[index + 1] ?? cell, [x, y] = place(cell), [nextX, nextY] = place(next);
    const [dx, dy] = STEPS[Object.keys(STEPS).find((move) => neighbour(story, cell, move) === next)] ?? [0, 0];
    heading ??= [-dx, dy];
    // Two halves, which meet unless the body wraps round the board.
    pen.stroke(new Path2D(`M${x} ${y}l${dx / 2} ${-dy / 2}M${nextX} ${nextY}l${-dx / 2} ${dy / 2}`));
  });
  if (body[0] === null) return;
  const [x, y] = place(body[0]), [dx, dy] = heading.some(Boolean) ? heading : [0, -1];
  disc(pen, x, y, 0.43, color);
  for (const side of [-0.19, 0.19]) {
    disc(pen, x + 0.1 * dx + side * dy, y + 0.1 * dy + side * dx, 0.13, "#fff");
    disc(pen, x + 0.14 * dx + side * dy, y + 0.14 * dy + side * dx, 0.065, "#111");
  }
}

function disc(pen, x, y, radius, color) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

/** Show faintly those who have just died, and give a label for each fatal move that is known. */
function drawDying(pen, story, frame, place) {
  const dying = story.deaths.filter(({ turn }) => turn === frame.turn);
  const before = dying.length ? story.frames.find(({ turn }) => turn === frame.turn - 1) : null;
  return dying.flatMap(({ snake, move }) => {
    const body = before?.snakes[snake]?.body, { color } = story.cast[snake];
    if (!body || body[0] === null) return [];
    const target = move ? neighbour(story, body[0], move) : null;
    const faint = `color-mix(in srgb, ${painted(color)} 40%, ${themed("cell")})`;
    drawSnake(pen, story, target === null ? body : [target, ...body.slice(0, -1)], faint, place);
    return move ? { cell: body[0], move, text: "✗", color } : [];
  });
}

/** Shade each cell of `hazards`, where a stack stands once for each layer. A stack is darker, and has its height in a corner. */
function drawHazards(pen, hazards, tile, place) {
  const layers = new Map();
  for (const cell of hazards) layers.set(cell, (layers.get(cell) ?? 0) + 1);
  for (const [cell, count] of layers) {
    tile(cell, "#8a4fa3", Math.min(0.2 + 0.15 * count, 0.8));
    const [x, y] = place(cell);
    if (count > 1) write(pen, count, x + 0.3, y + 0.31, 0.27);
  }
}

/** Set the font, and return the pixels to a cell. Browsers draw tiny fonts badly, so text is not scaled with the board. */
function chooseFont(pen, size) {
  const unit = pen.getTransform().a;
  Object.assign(pen, { font: `600 ${size * unit}px system-ui`, textAlign: "center", textBaseline: "middle", fillStyle: themed("ink") });
  return unit;
}

function write(pen, text, x, y, size) {
  const unit = chooseFont(pen, size);
  pen.resetTransform();
  pen.fillText(text, x * unit, y * unit);
  pen.scale(unit, unit);
}

function drawLabels(pen, story, labels, place) {
  const targets = labels.map(({ cell, move }) => (move ? neighbour(story, cell, move) : cell));
  const within = (at, margin, size) => Math.min(Math.max(at, margin), size - margin);
  for (const [index, { cell, move, text, color }] of labels.entries()) {
    const target = targets[index], size = /^[^\w]$/.test(text) ? 0.42 : 0.29, radius = 0.27;
    const unit = chooseFont(pen, size), reach = Math.max(radius, pen.measureText(text).width / unit / 2 + 0.08);
    // A label leans towards the head, and further if it shares its cell. One at a wall stays on the head's cell.
    const shared = targets.filter((each) => each === target).length > 1;
    const shift = target === null ? 0.23 : shared ? -0.39 : -0.22, [dx, dy] = STEPS[move] ?? [0, 0];
    const [cellX, cellY] = place(target ?? cell), inset = dx && !shared && target !== null ? reach - radius : 0;
    const x = within(cellX + (shift + inset) * dx, reach, story.width), y = within(cellY - shift * dy, radius, story.height);
    Object.assign(pen, { fillStyle: themed("card"), strokeStyle: painted(color), lineWidth: 0.04 });
    pen.beginPath();
    pen.roundRect(x - reach + 0.02, y - radius + 0.02, 2 * reach - 0.04, 2 * radius - 0.04, radius);
    pen.fill();
    pen.stroke();
    write(pen, text, x, y, size);
  }
}

/**
 * Draw a frame. With `shaded`, it shows each snake's territory.
 * A label is { cell, move, text, color }: a short text where the move from that cell leads, or on the cell if there is no move.
 * A tint is { cells, color }: a set of cells to colour. Where tints overlap, each keeps a rim of its own.
 */
function drawBoard(canvas, story, frame, { shaded = false, labels = [], tints = [] } = {}) {
  const unit = Math.ceil(1040 / story.width), pen = canvas.getContext("2d");
  canvas.width = unit * story.width;
  canvas.height = unit * story.height;
  canvas.style.setProperty("--aspect", story.width / story.height);
  pen.scale(unit, unit);
  const place = (cell) => [(cell % story.width) + 0.5, story.height - Math.floor(cell / story.width) - 0.5];
  const square = (cell, side) => {
    pen.beginPath();
    pen.roundRect(...place(cell).map((at) => at - side / 2), side, side, 0.12);
  };
  const tile = (cell, color, opacity = 1) => {
    Object.assign(pen, { fillStyle: color, globalAlpha: opacity });
    square(cell, 0.93);
    pen.fill();
    pen.globalAlpha = 1;
  };
  const plain = themed("cell"), colors = story.cast.map(({ color }) => painted(color)), rims = new Map();
  for (let cell = 0; cell < story.width * story.height; cell++) tile(cell, plain);
  for (const cell of frame.fog ?? []) tile(cell, themed("fog"));
  for (const [cell, seat] of shaded && !frame.fog ? territory(story, frame) : []) {
    if (seat !== null) tile(cell, colors[seat], 0.24);
  }
  for (const { cells, color } of tints) {
    Object.assign(pen, { strokeStyle: painted(color), lineWidth: 0.035 });
    for (const cell of cells) {
      rims.set(cell, (rims.get(cell) ?? 0) + 1);
      tile(cell, pen.strokeStyle, 0.25);
      square(cell, 1.02 - 0.13 * rims.get(cell));
      pen.stroke();
    }
  }
  drawHazards(pen, frame.hazards, tile, place);
  for (const cell of frame.food) disc(pen, ...place(cell), 0.21, "#ff5c75");
  const fatal = drawDying(pen, story, frame, place);
  frame.snakes.forEach((snake, seat) => snake && drawSnake(pen, story, snake.body, colors[seat], place));
  drawLabels(pen, story, [...fatal, ...labels], place);
}

/** Each snake's name, health and fate, and its `extras` while it lives. `show(frame)` fills it in. */
function roster(story, extras = []) {
  // The rows stay from turn to turn, or else a click or the focus would be lost with them.
  const rows = story.cast.map(({ name, color }, seat) => {
    const news = el("span.note"), health = el("", { style: { background: legible(color) } }), shout = el("q"), more = el("", extras[seat]);
    return { news, health, shout, more, row: el(".snake", dot(color), el("b", name), news, el(".health", health), shout, more) };
  });
  const root = el("", rows.map(({ row }) => row));
  root.show = (frame) => {
    rows.forEach(({ row, news, health, shout, more }, seat) => {
      const snake = frame.snakes[seat];
      const death = story.deaths.find((each) => each.snake === seat && each.turn <= frame.turn);
      const fate = death ? `${death.text} on turn ${death.turn}${death.move ? `, going ${death.move}` : ""}` : "";
      row.classList.toggle("dead", !snake);
      if (snake?.health === null) news.textContent = snake.body.some((cell) => cell !== null) ? "in view" : "hidden";
      else news.textContent = snake ? `length ${snake.body.length}, health ${snake.health}` : fate;
      health.style.width = `${snake?.health ?? 0}%`;
      shout.textContent = snake?.shout ?? "";
      [shout.hidden, more.hidden] = [!snake?.shout, !snake];
    });
    return root;
  };
  return root;
}
