// A game that can be played back. `labels`, `extras` and `onShow` let an analysis add to each turn.

function viewer(story, { speed = 8, opening = 0, shaded = false, labels, extras, onShow } = {}) {
  const last = story.frames.length - 1;
  let index = Math.round(opening * last), timer = null;
  const canvas = el("canvas.board", { role: "img", ariaLabel: "The board" });
  const scrubber = el("input.scrubber", { type: "range", max: last, ariaLabel: "Turn", oninput: () => jump(+scrubber.value) });
  const toggle = button("Play", () => (timer ? pause() : play()), { style: { width: "5em" } });
  const turn = el("span.turn"), snakes = roster(story, extras), side = el("", snakes);

  function show(wanted = index) {
    scrubber.value = index = Math.min(Math.max(wanted, 0), last);
    const frame = story.frames[index];
    turn.textContent = `Turn ${frame.turn}`;
    drawBoard(canvas, story, frame, { shaded, labels: labels?.(index) });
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
    const { top, height } = canvas.getBoundingClientRect();
    if (top < -height / 8) canvas.scrollIntoView();
  }
  function onkeydown(event) {
    const stride = event.shiftKey ? 10 : 1;
    const action = {
      ArrowLeft: () => jump(index - stride), ArrowRight: () => jump(index + stride),
      Home: () => jump(0), End: () => jump(last), " ": () => toggle.click(),
    }[event.key];
    const theirs = event.target.matches(event.key === " " ? "button, select, [type=checkbox]" : "select");
    if (!action || theirs || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  const speeds = [...new Set([2, 4, 8, 16, 32, speed])].sort((a, b) => a - b).map((each) => [each, `${each} / s`]);
  const root = el(".viewer", { tabIndex: 0, onkeydown },
    el("", canvas, scrubber,
      el(".row",
        button("‹", () => jump(index - 1), { ariaLabel: "Back" }), toggle,
        button("›", () => jump(index + 1), { ariaLabel: "Forward" }),
        choice("Speed", speeds, speed, (value) => { speed = +value; if (timer) play(); }),
        el("label", el("input", { type: "checkbox", checked: shaded, onchange: () => { shaded = !shaded; show(); } }), "Territory"),
        turn),
      el("p.note", "← and → step, ten turns with Shift. Space plays, and Home and End jump.")),
    side);
  DARK.addEventListener("change", () => show());
  show();
  return Object.assign(root, { jump, reveal, side });
}
