// The scrubber, the lanes under it and the buttons above it.

const TICK_SECONDS = [0.1, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600];
const TICK_PIXELS = 70;

class Timeline {
  constructor(run, clock, log) {
    this.clock = clock;
    this.clipStarts = clipStarts(run.clips);
    const marksOf = (selector) =>
      [...document.querySelectorAll(selector)]
        .map(({ dataset }) => ({ t: +dataset.start, end: +dataset.end, label: dataset.label }))
        .sort((a, b) => a.t - b.t);
    this.steps = marksOf(".mark.step");
    this.events = marksOf(".mark:is(.hold, .window, .down, .hit, .problem)");
    this.eventStarts = this.events.map((event) => event.t);

    const lanes = byId("lanes");
    byId("play").onclick = () => clock.toggle();
    byId("next-clip").onclick = () => this.jump(this.clipStarts, 1);
    byId("previous-clip").onclick = () => this.jump(this.clipStarts, -1);
    byId("scrubber").oninput = ({ target }) => clock.seek(target.valueAsNumber);
    byId("zoom").oninput = ({ target }) => {
      lanes.style.width = `${100 * target.value}%`;
      this.#show();
    };
    lanes.onclick = ({ target, clientX }) => {
      const { left, width } = lanes.getBoundingClientRect();
      if (!target.closest(".lane")) return;
      const clicked = (clock.seconds * (clientX - left)) / width;
      // A brief event is drawn wider than it lasted, so a click on a mark stays within its times.
      const { start = 0, end = Infinity, citesLog, citesLine } = target.dataset;
      clock.seek(Math.min(Math.max(clicked, start), end));
      if (citesLine) log.reveal(citesLog, Number(citesLine));
    };
    new ResizeObserver(() => this.#drawTicks()).observe(lanes);
    clock.follow(() => this.#show());
  }

  jump(times, direction) {
    const t = this.#beside(times, direction);
    if (t !== undefined) this.clock.seek(t);
  }

  #beside(times, direction) {
    // While playing, "previous" must get past what has only just begun.
    const now = this.clock.t - (this.clock.playing && direction < 0 ? 1 : 0);
    return direction > 0 ? times.find((t) => t > now) : times.findLast((t) => t < now);
  }

  #show() {
    const { t, seconds, playing } = this.clock;
    byId("play").textContent = playing ? "Pause" : "Play";
    byId("next-clip").disabled = this.#beside(this.clipStarts, 1) === undefined;
    byId("previous-clip").disabled = this.#beside(this.clipStarts, -1) === undefined;
    byId("now").textContent = `${spellTime(t, 2)} / ${spellTime(seconds)}`;
    const during = (mark) => mark.t <= t && t <= mark.end;
    const marks = [...this.events.filter(during), this.steps.findLast(during)];
    const labels = new Set(marks.filter(Boolean).map((mark) => mark.label));
    byId("happening").textContent = byId("happening").title = [...labels].join(" · ");
    byId("scrubber").value = t;
    byId("scrubber").ariaValueText = spellTime(t);
    byId("playhead").style.left = `${(100 * t) / seconds}%`;
    const view = byId("lanes-view");
    const x = (byId("lanes").offsetWidth * t) / seconds;
    if (x < view.scrollLeft || x > view.scrollLeft + view.clientWidth) {
      view.scrollLeft = x - view.clientWidth / 2;
    }
  }

  #drawTicks() {
    const { seconds } = this.clock;
    const least = (TICK_PIXELS * seconds) / Math.max(byId("lanes").offsetWidth, 1);
    const gap = TICK_SECONDS.find((each) => each >= least) ?? least;
    const ticks = Array.from({ length: Math.ceil((seconds - least / 2) / gap) }, (_, index) => {
      const tick = document.createElement("span");
      tick.textContent = spellTime(index * gap, gap < 1 ? 1 : 0);
      tick.style.left = `${(100 * index * gap) / seconds}%`;
      return tick;
    });
    byId("ticks").replaceChildren(...ticks);
  }
}
