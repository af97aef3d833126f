// The page's keys. They work wherever the focus is, except in a control that needs them.

function followKeys(clock, timeline, seats) {
  const actions = {
    " ": () => clock.toggle(),
    ArrowLeft: () => clock.seek(clock.t - 1),
    ArrowRight: () => clock.seek(clock.t + 1),
    ",": () => clock.seek(frameBeside(seats, clock.t, -1)),
    ".": () => clock.seek(frameBeside(seats, clock.t, 1)),
    "[": () => timeline?.jump(timeline.eventStarts, -1),
    "]": () => timeline?.jump(timeline.eventStarts, 1),
    p: () => timeline?.jump(timeline.clipStarts, -1),
    n: () => timeline?.jump(timeline.clipStarts, 1),
    "/": () => byId("log-search").focus(),
  };
  // A click leaves the focus on a control too, but only somebody who tabbed there wants its keys.
  let tabbed = false;
  document.addEventListener("pointerdown", () => (tabbed = false));
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    tabbed ||= key === "Tab";
    if (target.matches("#log-search") && ["Enter", "Escape"].includes(key)) target.blur();
    const isTaken = target.matches("#log-search, video") || (tabbed && usesKey(target, key));
    // Some layouts type brackets with AltGr, which Windows reports as Ctrl and Alt.
    const isShortcut = event.metaKey || event.ctrlKey !== event.altKey;
    if (isTaken || isShortcut || !Object.hasOwn(actions, key)) return;
    event.preventDefault();
    actions[key]();
  });
}

function usesKey(control, key) {
  return (
    control.matches("select") ||
    (key === " " && control.matches("button, summary, input[type=checkbox]")) ||
    (key.startsWith("Arrow") && control.matches("#log-view"))
  );
}
