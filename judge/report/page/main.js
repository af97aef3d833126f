// Wire the parts together. Open where the address says, at the first failure, or at the first clip.

function start() {
  const run = JSON.parse(byId("run").textContent);
  const clock = new Clock(run.seconds);
  const seats = [...document.querySelectorAll(".seat")].map((each) => new Seat(each, run, clock));
  byId("seats")?.classList.toggle("bare", !run.clips.length && !run.captures.length);
  const log = new LogView(run, clock);
  const timeline = run.seconds ? new Timeline(run, clock, log) : null;
  const findings = new Findings(clock, log);
  followKeys(clock, timeline, seats);
  const failure = document.querySelector("#problems .head");
  clock.seek(failure ? run.seconds : (timeline?.clipStarts[0] ?? run.captures.at(-1)?.t ?? 0));
  if (failure) findings.choose(failure);
  new Address(clock, log, findings);
}

start();
