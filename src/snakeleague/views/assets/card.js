// One judged move: what happened, the lines that the search imagines, and the room after each move.

/** `caption` explains the move, and `more` goes below the snakes. */
function moveCard({ seat, played, better, views, counted, areas, facts, dangers }, caption, more = []) {
  const stage = el(""), mark = (move) => (better === played ? "" : move === played ? "✗ " : move === better ? "✓ " : "");
  const color = (move) => themed(mark(move) === "✗ " ? "alarm" : mark(move) ? "accent" : "faint");
  function show(index) {
    const { story, move, text } = views[index], cell = story.frames[0].snakes[seat].body[0];
    const moves = [...new Set([...Object.keys(areas), played])];
    const labels = moves.map((each) => ({ cell, move: each, text: `${mark(each)}${areas[each]?.length ?? 0}`, color: color(each) }));
    const view = viewer(story, {
      speed: 2, labels: (turn) => (turn ? [] : labels), tints: (turn) => (turn ? [] : [{ cells: areas[move] ?? [], color: color(move) }]),
    });
    view.caption.append(...caption, buttons, el("p.line", text));
    view.side.prepend(el("p.note", `On the first turn, each move is labelled with the cells that ${counted}. Those of ${move} are coloured.`), table(...facts), el("p", dangers));
    view.side.append(...more);
    stage.replaceChildren(view);
  }
  const buttons = el(".row", views.map(({ name }, index) => button(name, () => press(index))));
  function press(index) {
    const focused = buttons.contains(document.activeElement);
    show(index);
    [...buttons.children].forEach((each, other) => (each.ariaPressed = other === index));
    if (focused) buttons.children[index].focus({ preventScroll: true }); // Moving a button takes its focus.
  }
  press(0);
  return stage;
}
