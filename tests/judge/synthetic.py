"""Build Evidence by hand: write a run's story in order, spoil it, and ask for its evidence."""

import io
from contextlib import contextmanager
from dataclasses import replace

from judge.evidence.journal_format import Header
from judge.evidence.loading import from_logs
from judge.evidence.log import LogFile, Position
from judge.evidence.model import Evidence
from judge.evidence.records import (
    RELAY_LOG,
    Aid,
    Call,
    Instant,
    Sample,
    SeatRecord,
    StepRecord,
)
from judge.evidence.scene import FormState, Scene
from scenarios.format.scenario import Scenario
from scenarios.format.steps.control import Wait
from scenarios.format.steps.evidence import PERSONAL_ROWS, CloseWindow, Observe, OpenWindow
from scenarios.game.memory import spell_address
from scenarios.game.objects import DUAL_WIELD

HOST, FRIEND, RELAY = 0, 1, "relay"
OWN, CLONE, FOE = 0x7FF612340000, 0x7FF612350000, 0x7FF612360000
TICK = 0.01


def actor(name, address, hp=22, team=1, object_type=0):
    return {
        "address": spell_address(address),
        "name": name,
        "objectType": object_type,
        "team": team,
        "hp": hp,
    }


def scene(location, *bodies, mask=0, others=()):
    """A game that holds these bodies, its own first, with their keyblades and a blank SAVE."""
    players = dict(zip((OWN, CLONE), bodies, strict=False))
    actors = [actor(body.name, address) for address, body in players.items()]
    blades = [name for body in bodies for name in body.keyblades]
    actors += [actor(name, FOE + 16 + n, -1, 0, 5) for n, name in enumerate(blades)]
    forms = {at: FormState(b.form, 0x8100 * (b is DUAL_WIELD)) for at, b in players.items()}
    save = {span: bytes(span.length) for span in PERSONAL_ROWS}
    return Scene(location, OWN, bodies[0].object_id, mask, [*actors, *others], forms, save)


class MemoryFiles:
    def __init__(self, contents):
        self.contents = contents

    def names(self):
        return sorted(self.contents)

    def open(self, name):
        if name not in self.contents:
            raise FileNotFoundError(name)
        return io.BytesIO(self.contents[name])


class Run:
    """Whatever is added happens a tick after the last thing. Seats are numbered; RELAY logs too."""

    def __init__(self, seats=2, env=None):
        self.t = 0.0
        self.seats = [
            SeatRecord(100 + n, f"seat{n}.log", (env or {}).get(n, {})) for n in range(seats)
        ]
        self.lines = {source: [] for source in (*range(seats), RELAY)}
        self.steps, self.calls, self.samples, self.aids = [], [], [], []
        self.files, self.clips, self.digests = {}, {}, {}

    def _tick(self):
        self.t += TICK
        return self.t

    def log(self, source, *lines):
        self.lines[source] += [(self._tick(), line) for line in lines]
        return self

    def step(self, step, seconds=0.0, **record):
        self.steps.append([step, self._tick(), self.t + seconds + TICK, record])
        self.t += seconds + TICK
        return self

    def wait(self, seconds):
        return self.step(Wait(seconds * 1000), seconds)

    def observe(self, name, scenes, kind=Observe):
        return self.step(kind(name), observed=[one.to_json() for one in scenes])

    @contextmanager
    def window(self, name, before, after=None):
        self.observe(name, before, OpenWindow)
        yield self
        self.observe(name, after or before, CloseWindow)

    def call(self, seat, *args, **reply):
        """A kh2ctl command, in a step of its own."""
        self.wait(TICK)
        args, reply = tuple(map(str, args)), {"ok": True, **reply}
        self.calls.append(Call(self.t - TICK, TICK, len(self.steps) - 1, seat, args, reply))
        return self

    def sample(self, seat, **changes):
        self.samples += [Sample(self._tick(), seat, *change) for change in changes.items()]
        return self

    def aid(self, name, seat, on=True):
        self.aids.append(Aid(self._tick(), None, name, seat, on))
        return self

    def _index(self, source, text):
        return next(n for n, (_, line) in enumerate(self.lines[source]) if text in line)

    def swap(self, source, old, new, within=""):
        """Reword every line that holds `old`, and `within`. There must be one."""
        before = self.lines[source]
        after = [(t, line.replace(old, new) if within in line else line) for t, line in before]
        assert after != before, f"no line has {old!r}"
        self.lines[source] = after
        return self

    def drop(self, source, *texts):
        """Remove the first line that holds each text."""
        for text in texts:
            del self.lines[source][self._index(source, text)]
        return self

    def insert(self, source, after, *lines):
        """Add lines behind the first that holds `after`."""
        index = self._index(source, after) + 1
        self.lines[source][index:index] = [(self.lines[source][index - 1][0], x) for x in lines]
        return self

    def cut(self, source, before):
        del self.lines[source][self._index(source, before) :]
        return self

    def _name(self, source):
        return RELAY_LOG if source == RELAY else self.seats[source].log

    def data(self):
        """Each log's bytes, by its name."""
        return {
            self._name(source): "".join(f"{line}\r\n" for _, line in lines).encode()
            for source, lines in self.lines.items()
            if lines
        }

    def _instant(self, t):
        counts = {self._name(s): sum(at <= t for at, _ in rows) for s, rows in self.lines.items()}
        return Instant(t, {name: Position(count) for name, count in counts.items()})

    def bare(self, data=None):
        """The logs alone, as `--log` gives them."""
        logs = {name: LogFile.of(name, text) for name, text in (data or self.data()).items()}
        return from_logs([seat._replace(env={}) for seat in self.seats], logs)

    def evidence(self, until=None):
        """As its journal gives it; cut short at the time `until`, if there is one."""
        now = self.t if until is None else until
        whole = Evidence(
            header=Header("synthetic", rig="simulated"),
            scenario=Scenario([step for step, *_ in self.steps]),
            seats=self.seats,
            logs=self.bare().logs,
            marks={
                self._name(source): [(n, t) for n, (t, _) in enumerate(lines, 1) if t <= now]
                for source, lines in self.lines.items()
            },
            steps={
                index: StepRecord(self._instant(start), self._instant(end), **record)
                for index, (_, start, end, record) in enumerate(self.steps)
                if end <= now
            },
            calls=self.calls,
            samples=self.samples,
            aids=self.aids,
            clips=self.clips,
            digests=self.digests,
            files=MemoryFiles(self.files),
        )
        known = whole.as_of(self._instant(now), len(self.steps))
        return replace(known, cut_short=None if until is None else "the journal is cut short")
