// Who gets the keys. A control keeps them only if Tab led to it; after a click, they go back to the board or the page.

let pointed = false; // Whether the pointer, rather than Tab, last moved the focus.

/** Move the focus from the control of this event to the board in the same card, if there is one. */
function release(event) {
  const card = event.composedPath().find((node) => node.matches?.(".card"));
  const board = event.target.closest(".viewer") ?? card?.querySelector(".viewer");
  if (board?.isConnected) board.focus({ preventScroll: true });
  else event.target.closest("button, input, select").blur();
}

/** Whether this key would change the choice of a closed list. */
const picks = ({ key, target, altKey, ctrlKey, metaKey }) =>
  target.matches?.("select") && !(altKey || ctrlKey || metaKey) && /^(Arrow.+|Page.+|Home|End|\S)$/u.test(key);

addEventListener("pointerdown", () => (pointed = true), true);
addEventListener("click", (event) => pointed && event.target.closest("button, [type=checkbox], [type=range]") && release(event));
addEventListener("change", (event) => pointed && event.target.matches("select") && release(event));
addEventListener("keydown", (event) => {
  if (event.key === "Tab") pointed = false;
  if (!pointed || !picks(event)) return;
  event.preventDefault(); // The list was opened with the pointer, and closed without a choice.
  release(event);
}, true);

/** The viewers whose boards are mostly on the screen, from the top. */
const viewersInSight = () => [...document.querySelectorAll(".viewer")].filter((view) => {
  const { top, bottom, height } = view.querySelector("canvas").getBoundingClientRect();
  return view.press && Math.min(bottom, innerHeight) - Math.max(top, 0) > height / 3;
});

// The keys go to the viewer with the focus, or else to the page's main one. ← and → prefer one that is in sight.
addEventListener("keydown", (event) => {
  const focused = document.activeElement.closest(".viewer"), steps = ["ArrowLeft", "ArrowRight"].includes(event.key);
  const seen = steps ? viewersInSight() : [];
  const view = seen.includes(focused) ? focused : seen[0] ?? focused ?? document.querySelector(".viewer.main");
  const typing = "select, input:not([type=checkbox], [type=range])";
  const theirs = document.activeElement.matches(event.key === " " ? `${typing}, button, summary, [type=checkbox]` : typing);
  if (theirs || event.altKey || event.ctrlKey || event.metaKey || !view?.press?.(event)) return;
  event.preventDefault();
  if (view !== focused) view.focus({ preventScroll: true });
});
addEventListener("hashchange", () => viewersInSight()[0]?.focus({ preventScroll: true }));
