// Every log merged by time. Only the rows in view are in the document.

const ROW_PIXELS = 20; // --row in report.css
const SPARE_ROWS = 8;
const LONGEST_ROW = 4000;
const TAG = /^\[([A-Za-z][\w-]{0,30})( \d+)?\]/;

function rowsOf(log) {
  const rows = [];
  let mark = 0;
  let next = 1;
  const add = (number, text, elided) => {
    while (mark < log.marks.length - 1 && log.marks[mark][0] < number) mark++;
    rows.push({ log, number, text, elided, t: log.marks[mark]?.[1] ?? Infinity });
  };
  const elideBefore = (number) => {
    const count = (number - next).toLocaleString("en");
    if (number > next) add(next, `… ${count} lines are left out here; see ${log.name}`, true);
  };
  for (const [first, text] of log.pieces) {
    if (!text) continue;
    elideBefore(first);
    const lines = text.replace(/\n$/, "").split("\n");
    lines.forEach((line, index) => first + index >= next && add(first + index, line, false));
    next = Math.max(next, first + lines.length);
  }
  elideBefore(log.lines + 1);
  return rows;
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

class LogView {
  current = null;
  #cited = new Map();
  #span = null;
  #pattern = null;
  #leading = false; // a row is setting the clock, so the clock must not move the rows

  constructor(run, clock) {
    this.clock = clock;
    this.view = byId("log-view");
    this.all = run.logs.flatMap(rowsOf).sort((a, b) => (a.t === b.t ? 0 : a.t - b.t));
    this.#listTags();
    this.#filter();
    byId("log").oninput = () => this.#filter();
    this.view.onscroll = () => this.#draw();
    this.view.onclick = ({ target }) => {
      if (getSelection().isCollapsed) this.#choose(target.closest(".row")?.dataset.index);
    };
    this.view.onkeydown = (event) => this.#onKey(event);
    new ResizeObserver(() => this.#draw()).observe(this.view);
    if (clock.seconds) clock.follow((jumped) => this.#followClock(jumped));
  }

  cite({ lines, span }) {
    this.#cited = new Map(lines.map(([name]) => [name, new Set()]));
    for (const [name, number] of lines) this.#cited.get(name).add(number);
    this.#span = span;
    this.#filter();
    if (lines.length) this.reveal(...lines[0]);
  }

  // Lifts the filters if they hide the line.
  reveal(name, number) {
    const row = this.all.find((each) => each.log.name === name && each.number === number);
    if (!row) return;
    if (!this.rows.includes(row)) {
      byId("log-search").value = byId("log-tag").value = "";
      byId("log-cited").checked = false;
      for (const box of document.querySelectorAll(".log-source")) box.checked = true;
      this.#filter();
    }
    this.current = row;
    this.#centre(this.rows.indexOf(row));
  }

  #listTags() {
    const tags = new Set(this.all.map((row) => (row.tag = TAG.exec(row.text)?.[1])));
    const listed = [...tags].filter(Boolean).sort().slice(0, 200);
    byId("log-tag").append(...listed.map((tag) => new Option(`[${tag}]`, tag)));
  }

  #isCited(row) {
    return !row.elided && Boolean(this.#cited.get(row.log.name)?.has(row.number));
  }

  #isWithin(row) {
    return Boolean(this.#span) && this.#span[0] <= row.t && row.t <= this.#span[1];
  }

  #filter() {
    const wanted = byId("log-search").value.trim();
    const literal = wanted.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    const pattern = (this.#pattern = wanted ? new RegExp(`(${literal})`, "i") : null);
    const boxes = [...document.querySelectorAll(".log-source:checked")];
    const seats = new Set(boxes.map((box) => JSON.parse(box.value)));
    const tag = byId("log-tag").value;
    const citedOnly = byId("log-cited").checked;
    const isPointedAt = (row) => (this.#cited.size ? this.#isCited(row) : this.#isWithin(row));
    const matches = (row) =>
      (!tag || row.tag === tag) &&
      (!citedOnly || isPointedAt(row)) &&
      (!pattern || pattern.test(row.text));
    // The notes of elided lines stay, since a search cannot see those lines.
    this.rows = this.all.filter((row) => seats.has(row.log.seat) && (row.elided || matches(row)));
    const [shown, total] = [this.rows, this.all].map((rows) =>
      rows.reduce((count, row) => count + !row.elided, 0).toLocaleString("en"),
    );
    byId("log-count").textContent = `${shown === total ? "" : `${shown} of `}${total} lines`;
    byId("log-rows").style.height = `${this.rows.length * ROW_PIXELS}px`;
    const kept = this.rows.indexOf(this.current);
    if (kept >= 0) this.#centre(kept);
    else this.#showTime();
  }

  // During playback the rows stand still under the mouse, so that they can be scrolled and clicked.
  #followClock(jumped) {
    if (!this.#leading && (jumped || !this.view.matches(":hover"))) this.#showTime();
  }

  #showTime() {
    const past = countBefore(this.rows.length, (i) => this.rows[i].t <= this.clock.t + 0.001);
    this.current = this.rows[past - 1] ?? null;
    this.#centre(past - 1);
  }

  #centre(index) {
    this.view.scrollTop = index * ROW_PIXELS - this.view.clientHeight / 3;
    this.#draw();
  }

  #choose(index) {
    const row = this.rows[index];
    if (!row) return;
    this.current = row;
    this.#leading = true;
    if (Number.isFinite(row.t)) this.clock.seek(row.t);
    this.#leading = false;
    this.#draw();
  }

  #onKey(event) {
    const page = Math.floor(this.view.clientHeight / ROW_PIXELS) - 1;
    const all = this.rows.length;
    const moves = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -all, End: all };
    if (!(event.key in moves)) return;
    event.preventDefault();
    const wanted = this.rows.indexOf(this.current) + moves[event.key];
    const index = Math.min(Math.max(wanted, 0), all - 1);
    this.#choose(index);
    this.#centre(index);
  }

  #draw() {
    const first = Math.max(Math.floor(this.view.scrollTop / ROW_PIXELS) - SPARE_ROWS, 0);
    const count = Math.ceil(this.view.clientHeight / ROW_PIXELS) + 2 * SPARE_ROWS;
    const rows = this.rows.slice(first, first + count);
    byId("log-rows").replaceChildren(...rows.map((row, i) => this.#drawRow(row, first + i)));
  }

  #drawRow(row, index) {
    const cut = row.text.length > LONGEST_ROW ? `${row.text.slice(0, LONGEST_ROW)}…` : row.text;
    const parts = this.#pattern ? cut.split(this.#pattern) : [cut];
    const drawn = element(
      "div",
      row.log.seat === null ? "row" : `row seat-${row.log.seat % 3}`,
      element("span", "when", Number.isFinite(row.t) ? spellTime(row.t, 2) : ""),
      element("b", "", row.log.label),
      element("span", "number", row.elided ? "" : row.number),
      element("span", "text", ...parts.map((part, i) => (i % 2 ? element("mark", "", part) : part))),
    );
    const isCurrent = row === this.current;
    drawn.classList.toggle("cited", this.#isCited(row));
    drawn.classList.toggle("within", this.#isWithin(row));
    drawn.classList.toggle("current", isCurrent);
    drawn.classList.toggle("elided", row.elided);
    Object.assign(drawn, { id: `row-${index}`, role: "option", ariaSelected: isCurrent });
    if (isCurrent) this.view.setAttribute("aria-activedescendant", drawn.id);
    drawn.style.top = `${index * ROW_PIXELS}px`;
    drawn.dataset.index = index;
    return drawn;
  }
}
