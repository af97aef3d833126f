// Wire the parts together, and open at the first failure or else the first clip.

const FRAME_SECONDS = 1 / 30;

function followKeys(clock, timeline) {
  const actions = {
    " ": () => clock.toggle(),
    ArrowLeft: () => clock.seek(clock.t - 1),
    ArrowRight: () => clock.seek(clock.t + 1),
    ",": () => clock.seek(clock.t - FRAME_SECONDS),
    ".": () => clock.seek(clock.t + FRAME_SECONDS),
    "[": () => timeline?.jump(timeline.eventStarts, -1),
    "]": () => timeline?.jump(timeline.eventStarts, 1),
    p: () => timeline?.jump(timeline.clipStarts, -1),
    n: () => timeline?.jump(timeline.clipStarts, 1),
    "/": () => byId("log-search").focus(),
  };
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const isTaken =
      target.matches("input[type=search], select, video") ||
      (key === " " && target.matches("button, summary, input[type=checkbox]")) ||
      (key.startsWith("Arrow") && target.matches("#log-view"));
    // Some layouts type brackets with AltGr, which Windows reports as Ctrl and Alt.
    const isShortcut = event.metaKey || event.ctrlKey !== event.altKey;
    if (isTaken || isShortcut || !Object.hasOwn(actions, key)) return;
    event.preventDefault();
    actions[key]();
  });
}

function start() {
  const run = JSON.parse(byId("run").textContent);
  const clock = new Clock(run.seconds);
  for (const figure of document.querySelectorAll(".seat")) new Seat(figure, run, clock);
  byId("seats")?.classList.toggle("bare", !run.clips.length && !run.captures.length);
  const timeline = run.seconds ? new Timeline(run, clock) : null;
  const log = new LogView(run, clock);
  followClicks(clock, log);
  followKeys(clock, timeline);
  const failure = document.querySelector("#problems .head");
  clock.seek(failure ? run.seconds : (timeline?.clipStarts[0] ?? run.captures.at(-1)?.t ?? 0));
  if (failure) chooseItem(failure, clock, log);
}

start();
