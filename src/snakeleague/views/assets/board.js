// Drawing one position. A cell is y * width + x, with y upwards.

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
    const next = body[index + 1] ?? cell, [x, y] = place(cell), [nextX, nextY] = place(next);
    const [dx, dy] = STEPS[Object.keys(STEPS).find((move) => neighbour(story, cell, move) === next)] ?? [0, 0];
    heading ??= [-dx, dy];
    // Two halves, which meet unless the body wraps round the board.
    pen.stroke(new Path2D(`M${x} ${y}l${dx / 2} ${-dy / 2}M${nextX} ${nextY}l${-dx / 2} ${dy / 2}`));
  });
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
    if (!body) return [];
    const target = move ? neighbour(story, body[0], move) : null;
    const faint = `color-mix(in srgb, ${color} 40%, ${themed("cell")})`;
    drawSnake(pen, story, target === null ? body : [target, ...body.slice(0, -1)], faint, place);
    return move ? { cell: body[0], move, text: "✗", color } : [];
  });
}

/** `labels` are texts with a cell, a move from it, and a colour. */
function drawBoard(canvas, story, frame, { shaded = false, labels = [] } = {}) {
  const unit = Math.ceil(1040 / story.width), pen = canvas.getContext("2d");
  canvas.width = unit * story.width;
  canvas.height = unit * story.height;
  pen.scale(unit, unit);
  const place = (cell) => [(cell % story.width) + 0.5, story.height - Math.floor(cell / story.width) - 0.5];
  const tile = (cell, color) => {
    pen.fillStyle = color;
    pen.beginPath();
    pen.roundRect(...place(cell).map((at) => at - 0.465), 0.93, 0.93, 0.12);
    pen.fill();
  };
  const plain = themed("cell");
  for (let cell = 0; cell < story.width * story.height; cell++) tile(cell, plain);
  for (const [cell, seat] of shaded ? territory(story, frame) : []) {
    if (seat !== null) tile(cell, `${story.cast[seat].color}3c`);
  }
  for (const cell of frame.hazards) tile(cell, "#7a4a8c66");
  for (const cell of frame.food) disc(pen, ...place(cell), 0.21, "#ff5c75");
  labels = [...drawDying(pen, story, frame, place), ...labels];
  frame.snakes.forEach((snake, seat) => snake && drawSnake(pen, story, snake.body, story.cast[seat].color, place));
  pen.resetTransform();
  Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
  const targets = labels.map(({ cell, move }) => neighbour(story, cell, move));
  for (const [index, { cell, move, text, color }] of labels.entries()) {
    // Labels that share a cell draw back, so that neither hides the other. One at a wall stays inside.
    const shared = targets.filter((target) => target === targets[index]).length > 1;
    const reach = targets[index] === null ? 0.23 : shared ? 0.61 : 0.78;
    const [x, y] = place(cell), at = [(x + reach * STEPS[move][0]) * unit, (y - reach * STEPS[move][1]) * unit];
    disc(pen, ...at, 0.27 * unit, color);
    disc(pen, ...at, 0.235 * unit, themed("card"));
    pen.fillStyle = themed("ink");
    pen.font = `600 ${(typeof text === "number" ? 0.27 : 0.42) * unit}px system-ui`;
    pen.fillText(text, ...at);
  }
}

/** Each snake's name, health and fate, and its `extras` while it lives. `show(frame)` fills it in. */
function roster(story, extras = []) {
  // The rows stay from turn to turn, or else a click or the focus would be lost with them.
  const rows = story.cast.map(({ name, color }, seat) => {
    const news = el("span.note"), health = el("", { style: { background: color } }), shout = el("q"), more = el("", extras[seat]);
    return { news, health, shout, more, row: el(".snake", dot(color), el("b", name), news, el(".health", health), shout, more) };
  });
  const root = el("", rows.map(({ row }) => row));
  root.show = (frame) => {
    rows.forEach(({ row, news, health, shout, more }, seat) => {
      const snake = frame.snakes[seat];
      const death = story.deaths.find((each) => each.snake === seat && each.turn <= frame.turn);
      const fate = death ? `${death.text} on turn ${death.turn}${death.move ? `, going ${death.move}` : ""}` : "";
      row.classList.toggle("dead", !snake);
      news.textContent = snake ? `length ${snake.body.length}, health ${snake.health}` : fate;
      health.style.width = `${snake?.health ?? 0}%`;
      shout.textContent = snake?.shout ?? "";
      [shout.hidden, more.hidden] = [!snake?.shout, !snake];
    });
    return root;
  };
  return root;
}
