// Each seat shows whichever of its clips covers the clock's time, or says that none does.

const RESEEK_BEYOND_SECONDS = 0.4;
const STALE_PICTURE_SECONDS = 5;
const GAME_FPS = 60;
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
    const clip = this.clipAt(t);
    const plays = this.#plays(clip);
    this.part(".absent").hidden = plays;
    this.part(".screen").classList.remove("stale");
    if (plays) this.#showClip(clip, t - clip.t, jumped);
    else this.#showAbsence(clip, t, jumped);
  }

  clipAt(t) {
    return this.clips.findLast((each) => each.t <= t && t <= each.t + each.seconds);
  }

  #plays(clip) {
    return Boolean(clip?.url) && !this.#unplayable.has(clip);
  }

  #showClip(clip, elapsed, jumped) {
    const video = this.video;
    video.hidden = false;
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
    if (!this.clock.playing || !this.clipAt(this.clock.t)) video.pause();
    else if (video.paused && !video.ended) video.play().catch(() => {}); // a seek may abort it
  }

  #showAbsence(clip, t, jumped) {
    let text = this.filmed ? `No clip covers ${spellTime(t)}.` : "This run was not filmed.";
    const next = this.clips.find((each) => each.t > t);
    if (next) text += ` The next starts in ${spellGap(next.t - t)}.`;
    if (clip) text = `${clip.name} is missing or cannot be played.`;
    const still = this.#nearestStill(t);
    if (still?.clip) this.#showClip(still.clip, still.clip.seconds, jumped);
    else this.#showCapture(still);
    if (still) {
      const gap = Math.abs(still.t - t);
      const what = still.clip ? "the last clip's end" : "the nearest capture";
      text += `\nShown: ${what}, ${spellGap(gap)} ${still.t < t ? "earlier" : "later"}.`;
      this.part(".screen").classList.toggle("stale", gap > STALE_PICTURE_SECONDS);
    } else if (this.filmed) {
      text += "\nThere is no earlier picture of this seat.";
    }
    this.part(".absent").textContent = text;
  }

  // A capture, or the end of a clip that is over.
  #nearestStill(t) {
    const ends = this.clips.map((clip) => ({ clip, t: clip.t + clip.seconds }));
    const stills = [...this.captures, ...ends.filter((end) => end.t < t && this.#plays(end.clip))];
    return stills.sort((a, b) => Math.abs(a.t - t) - Math.abs(b.t - t))[0];
  }

  #showCapture(capture) {
    const image = this.part("img");
    this.video.pause();
    this.video.hidden = true;
    image.hidden = !capture;
    if (capture && image.getAttribute("src") !== capture.url) image.src = capture.url;
    this.part(".source").textContent = capture?.name ?? "";
  }
}

function spellGap(seconds) {
  const whole = Math.round(seconds);
  return whole < 60 ? `${seconds.toFixed(1)} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

// The time of the next or previous frame, in the fastest clip that covers `t`.
function frameBeside(seats, t, direction) {
  const [clip] = seats.flatMap((seat) => seat.clipAt(t) ?? []).sort((a, b) => b.fps - a.fps);
  const { frames = [], fps = GAME_FPS } = clip ?? {};
  const shown = countBefore(frames.length, (i) => clip.t + frames[i] <= t) - 1;
  const taken = frames[shown + direction];
  return taken === undefined ? t + direction / fps : clip.t + taken + 0.1 / fps;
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
