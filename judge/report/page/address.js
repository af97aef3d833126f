// The address keeps the time, the selection and the filters, so that a link leads to a moment.

// Browsers ignore a page that rewrites its address too often, as a drag of the scrubber would.
const REWRITE_AFTER_MS = 100;

class Address {
  #fields = [...document.querySelectorAll("[data-address]")];
  #timer = 0;

  constructor(clock, log, findings) {
    Object.assign(this, { clock, log, findings });
    this.#read();
    addEventListener("hashchange", () => this.#read());
    clock.follow((jumped) => jumped && this.#writeSoon());
    for (const type of ["input", "click", "keyup"]) addEventListener(type, () => this.#writeSoon());
    // A link to a section would otherwise replace the moment.
    for (const link of document.querySelectorAll('a[href^="#"]')) {
      link.onclick = (event) => {
        event.preventDefault();
        byId(link.hash.slice(1)).scrollIntoView();
      };
    }
  }

  #writeSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#write(), REWRITE_AFTER_MS);
  }

  #write() {
    const { clock, log, findings } = this;
    const kept = new URLSearchParams({ t: Number(clock.t.toFixed(4)) });
    if (findings.chosen) kept.set("item", findings.heads.indexOf(findings.chosen));
    if (log.current) {
      kept.set("log", log.current.log.name);
      kept.set("line", log.current.number);
    }
    for (const field of this.#fields) {
      const isBox = field.type === "checkbox";
      if (isBox ? field.checked !== field.defaultChecked : field.value !== firstValue(field)) {
        kept.set(field.dataset.address, isBox ? field.checked : field.value);
      }
    }
    history.replaceState(null, "", `#${kept}`);
  }

  #read() {
    const kept = new URLSearchParams(location.hash.slice(1));
    if (!kept.has("t")) return;
    this.clock.seek(Number(kept.get("t")) || 0);
    this.findings.open(this.findings.heads[Number.parseInt(kept.get("item"))] ?? null);
    for (const field of this.#fields) {
      const value = kept.get(field.dataset.address);
      if (field.type === "checkbox") field.checked = value ? value === "true" : field.defaultChecked;
      else field.value = value ?? firstValue(field);
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
    this.log.reveal(kept.get("log"), Number(kept.get("line")));
    this.findings.chosen?.scrollIntoView({ block: "nearest" });
    byId("replay").scrollIntoView({ block: "end" });
  }
}

function firstValue(field) {
  return field.options?.[0].value ?? "";
}
