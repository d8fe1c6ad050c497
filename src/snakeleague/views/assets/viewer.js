// A game that can be played back. An analysis adds to each turn with `extras`, and with `labels`, `tints` and `onShow`,
// which take the frame's index. What explains the board goes in `caption`, which stays in sight on a phone, and the rest in `side`.

function viewer(story, { speed = 8, opening = 0, shaded = false, labels, tints, extras, onShow } = {}) {
  const last = story.frames.length - 1;
  let index = Math.round(opening * last), timer = null;
  const canvas = el("canvas.board", { role: "img", ariaLabel: "The board" });
  const scrubber = el("input.scrubber", { type: "range", max: last, ariaLabel: "Turn", oninput: () => jump(+scrubber.value) });
  const toggle = button("Play", () => (timer ? pause() : play()), { style: { width: "5em" } });
  const turn = el("span.turn"), snakes = roster(story, extras), caption = el(".caption"), side = el(".side", snakes);

  function show(wanted = index) {
    scrubber.value = index = Math.min(Math.max(wanted, 0), last);
    const frame = story.frames[index];
    turn.textContent = `Turn ${frame.turn}`;
    drawBoard(canvas, story, frame, { shaded, labels: labels?.(index), tints: tints?.(index) });
    snakes.show(frame);
    onShow?.(index);
  }
  function pause() {
    clearInterval(timer);
    timer = null;
    toggle.textContent = "Play";
  }
  function play() {
    pause();
    if (index === last) show(0);
    toggle.textContent = "Pause";
    timer = setInterval(() => (index < last && root.isConnected ? show(index + 1) : pause()), 1000 / speed);
  }
  function jump(wanted) {
    pause();
    show(wanted);
  }
  /** Jump for a control that may be a screen away from the board. */
  function reveal(wanted) {
    jump(wanted);
    const { top, bottom, height } = canvas.getBoundingClientRect();
    if (Math.max(-top, bottom - innerHeight) > height / 8) canvas.scrollIntoView({ block: "nearest" });
  }
  /** Act on a key, and say whether it was one of the viewer's. */
  function press({ key, shiftKey }) {
    const stride = shiftKey ? 10 : 1;
    const action = {
      ArrowLeft: () => jump(index - stride), ArrowRight: () => jump(index + stride),
      Home: () => jump(0), End: () => jump(last), " ": () => (timer ? pause() : play()),
    }[key];
    action?.();
    return Boolean(action);
  }

  const speeds = [...new Set([2, 4, 8, 16, 32, speed])].sort((a, b) => a - b).map((each) => [each, `${each} / s`]);
  const root = el(".viewer", { tabIndex: 0 },
    el(".column", canvas, el(".controls", scrubber,
      el(".row",
        button("‹", () => jump(index - 1), { ariaLabel: "Back" }), toggle,
        button("›", () => jump(index + 1), { ariaLabel: "Forward" }),
        choice("Speed", speeds, speed, (value) => { speed = +value; if (timer) play(); }),
        el("label", { hidden: Boolean(story.frames[0].fog) }, el("input", { type: "checkbox", checked: shaded, onchange: () => { shaded = !shaded; show(); } }), "Territory"),
        turn),
      el("p.note.keys", "← and → step, ten turns with Shift. Space plays, and Home and End jump."))),
    el(".column", caption, side));
  DARK.addEventListener("change", () => show());
  show();
  return Object.assign(root, { jump, reveal, press, caption, side, redraw: () => show() });
}
