// Choosing a check, a step, a cited line or a time.

function chooseItem(head, clock, log) {
  for (const open of document.querySelectorAll(".item.chosen")) {
    open.classList.remove("chosen");
    open.querySelector(".head").ariaExpanded = "false";
  }
  head.parentElement.classList.add("chosen");
  head.ariaExpanded = "true";
  const target = JSON.parse(head.dataset.target);
  if (target.t !== null) {
    if (clock.playing) clock.toggle();
    clock.seek(target.t);
  }
  log.cite(target);
}

function followClicks(clock, log) {
  document.addEventListener("click", ({ target }) => {
    const head = target.closest("[data-target]");
    if (head) chooseItem(head, clock, log);
    const { seek, line, log: name } = target.closest("[data-seek], [data-line]")?.dataset ?? {};
    if (seek) clock.seek(Number(seek));
    if (line) log.reveal(name, Number(line));
    if (seek && !target.closest("#desk")) byId("desk").scrollIntoView();
  });
}
