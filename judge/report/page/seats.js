// Each seat shows whichever of its clips covers the clock's time, or says that none does.

const RESEEK_BEYOND_SECONDS = 0.4;
const STALE_CAPTURE_SECONDS = 5;
const CATCH_UP_PER_SECOND = 2;

class Seat {
  #clip = null;
  #unplayable = new Set();

  constructor(figure, run, clock) {
    const number = Number(figure.dataset.seat);
    const isOwn = (shot) => shot.seat === number && shot.t !== null;
    this.clock = clock;
    this.filmed = run.filmed;
    this.clips = run.clips.filter(isOwn);
    this.captures = run.captures.filter(isOwn);
    this.hp = run.hp[number];
    this.part = (selector) => figure.querySelector(selector);
    this.video = this.part("video");
    this.video.addEventListener("loadedmetadata", () => this.show(true));
    this.video.addEventListener("error", () => {
      this.#unplayable.add(this.#clip);
      this.show(true);
    });
    clock.follow((jumped) => this.show(jumped));
  }

  show(jumped) {
    const t = this.clock.t;
    const hp = this.hp[countBefore(this.hp.length, (i) => this.hp[i][0] <= t) - 1]?.[1];
    this.part(".hp").textContent = hp == null ? "" : `${hp} HP`;
    const clip = this.clips.findLast((each) => each.t <= t && t <= each.t + each.seconds);
    const plays = Boolean(clip?.url) && !this.#unplayable.has(clip);
    this.video.hidden = !plays;
    this.part(".absent").hidden = plays;
    if (plays) this.#showClip(clip, t - clip.t, jumped);
    else this.#showAbsence(clip, t);
  }

  #showClip(clip, elapsed, jumped) {
    const video = this.video;
    this.part("img").hidden = true;
    if (clip !== this.#clip) {
      this.#clip = clip;
      video.src = clip.url;
      this.part(".source").textContent = "";
    }
    if (video.readyState < video.HAVE_METADATA) return;
    const { frames } = clip;
    const taken = countBefore(frames.length, (i) => frames[i] <= elapsed);
    const offset = frames.length ? (video.duration * (taken - 0.5)) / frames.length : elapsed;
    this.part(".source").textContent = `${clip.name} at ${spellTime(offset)}`;
    const behind = Math.min(offset, video.duration) - video.currentTime;
    if (jumped || (!video.seeking && Math.abs(behind) > RESEEK_BEYOND_SECONDS)) {
      video.currentTime = offset;
    } else if (!video.seeking) {
      // A slightly different speed closes a small gap without the stutter of a seek.
      video.playbackRate = 1 + Math.round(behind * CATCH_UP_PER_SECOND * 10) / 10;
    }
    if (!this.clock.playing) video.pause();
    else if (video.paused && !video.ended) video.play().catch(() => {}); // a seek may abort it
  }

  #showAbsence(clip, t) {
    this.video.pause();
    const distance = (shot) => Math.abs(shot.t - t);
    const still = this.captures.reduce((a, b) => (a && distance(a) <= distance(b) ? a : b), null);
    let text = this.filmed ? `No clip covers ${spellTime(t)}.` : "This run was not filmed.";
    const next = this.clips.find((each) => each.t > t);
    if (next) text += ` The next starts in ${(next.t - t).toFixed(1)} s.`;
    if (clip) text = `${clip.name} is missing or cannot be played.`;
    const image = this.part("img");
    image.hidden = !still;
    if (still) {
      if (image.getAttribute("src") !== still.url) image.src = still.url;
      const side = still.t < t ? "earlier" : "later";
      text += `\nShown: the nearest capture, ${distance(still).toFixed(1)} s ${side}.`;
      image.classList.toggle("stale", distance(still) > STALE_CAPTURE_SECONDS);
    }
    this.part(".absent").textContent = text;
    this.part(".source").textContent = still?.name ?? "";
  }
}

// Clips that start together count as one, from when all of them have begun.
function clipStarts(clips) {
  const TOGETHER_SECONDS = 1;
  const isLast = (clip, i) => {
    const next = clips[i + 1];
    return !next || next.t >= clip.t + Math.min(TOGETHER_SECONDS, clip.seconds);
  };
  return clips.filter(isLast).map((clip) => clip.t);
}
