// Choosing a check, a step, a cited line or a time.

class Findings {
  heads = [...document.querySelectorAll(".item .head")];
  chosen = null;

  constructor(clock, log) {
    this.clock = clock;
    this.log = log;
    document.addEventListener("click", (event) => this.#onClick(event));
  }

  // Opens one item, or with null none, and marks its lines in the log.
  open(head) {
    this.chosen = head;
    for (const each of this.heads) {
      each.ariaExpanded = String(each.parentElement.classList.toggle("chosen", each === head));
    }
    head?.closest("details")?.setAttribute("open", "");
    this.log.cite(head ? JSON.parse(head.dataset.target) : { lines: [], span: null });
  }

  choose(head) {
    const { t } = JSON.parse(head.dataset.target);
    if (t !== null) {
      if (this.clock.playing) this.clock.toggle();
      this.clock.seek(t);
    }
    this.open(head);
  }

  #onClick({ target }) {
    const head = target.closest("[data-target]");
    if (head) this.choose(head);
    const { seek, line, log } = target.closest("[data-seek], [data-line]")?.dataset ?? {};
    if (seek) this.clock.seek(Number(seek));
    if (line) this.log.reveal(log, Number(line));
    // The replay is one screen high, so this shows both the seats and the log.
    const leadsToReplay = (head || seek || line) && !target.closest("#replay");
    if (leadsToReplay) byId("replay").scrollIntoView({ block: "end" });
  }
}
