// The run's clock, which everything on the page follows.

const byId = (id) => document.getElementById(id);

function spellTime(seconds, digits = 1) {
  const rounded = Number(seconds.toFixed(digits));
  const rest = (rounded % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0");
  return `${Math.floor(rounded / 60)}:${rest}`;
}

// How many of the first `length` indexes satisfy `isBefore`, which must hold for a prefix.
function countBefore(length, isBefore) {
  let low = 0;
  for (let high = length; low < high; ) {
    const middle = (low + high) >> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

class Clock {
  t = 0;
  playing = false;
  #followers = [];
  #origin = 0;
  #frame = 0;

  constructor(seconds) {
    this.seconds = seconds;
  }

  // The follower is told whether the time jumped, or only ran on.
  follow(follower) {
    this.#followers.push(follower);
  }

  seek(t) {
    this.#origin = performance.now() / 1000 - t;
    this.#set(t, true);
  }

  toggle() {
    this.playing = !this.playing && this.seconds > 0;
    cancelAnimationFrame(this.#frame);
    this.seek(this.playing && this.t >= this.seconds ? 0 : this.t);
    if (this.playing) this.#run();
  }

  #run() {
    this.#frame = requestAnimationFrame(() => {
      this.#set(performance.now() / 1000 - this.#origin, false);
      if (this.t >= this.seconds) this.toggle();
      else this.#run();
    });
  }

  #set(t, jumped) {
    this.t = Math.min(Math.max(t, 0), this.seconds);
    for (const follower of this.#followers) follower(jumped);
  }
}
