"""Write a small run folder by hand, so that the judge is tested without a rig."""

import json

from tests.runner.playing import rejudge

BOOTS = [{"do": "launch"}, {"do": "launch"}]


class Run:
    """Two launched seats. Add steps in the order that they ran."""

    def __init__(self, folder, **top):
        self.folder, self.plan = folder, {"steps": list(BOOTS), **top}
        self.logs = {"host.log": [], "friend.log": []}
        self.records = []
        for seat, name in enumerate(self.logs):
            self.add("start", step=seat)
            self.add("seat", pid=100 + seat, log=name, env={})
            self.add("log", log=name)
            self.add("end", step=seat)

    def add(self, kind, **fields):
        self.records.append({"kind": kind, "t": len(self.records) / 10, **fields})
        return self

    def log(self, seat, *lines):
        name = list(self.logs)[seat]
        self.logs[name] += lines
        return self.add("mark", log=name, lines=len(self.logs[name]), tail=0)

    def step(self, do, reads=(), end=None, **fields):
        number = len(self.plan["steps"])
        self.plan["steps"].append({"do": do, **fields})
        self.add("start", step=number).add("eval", step=number, field="expr", reads=list(reads))
        return self.add("end", step=number, **(end or {}))

    def write(self):
        header = {"kind": "run", "t": 0, "version": 1, "scenario": "case", "file": "case.json"}
        header |= {"attempt": 1, "started": "", "rig": "live", "video": True, "build": {}}
        header |= {"foreignSteps": [], "plan": self.plan}
        records = [header, *self.records, {"kind": "closed", "t": 999}]
        self.folder.mkdir(exist_ok=True)
        (self.folder / "journal.jsonl").write_text("".join(f"{json.dumps(r)}\n" for r in records))
        for name, lines in self.logs.items():
            (self.folder / name).write_bytes("".join(f"{line}\r\n" for line in lines).encode())
        return self.folder

    def judge(self, *flags):
        return rejudge(self.write(), *flags)[1]
