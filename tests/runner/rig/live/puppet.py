"""A program that does as its arguments say, in the place of any of the rig's programs."""

import ctypes
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

command, *args = sys.argv[1:]
if command == "instances":
    listed = Path("instances.txt")
    print(listed.read_text("utf-8") if listed.exists() else '{"ok":true,"instances":[]}')
elif command == "echo":
    print(json.dumps({"args": args, "added": os.environ.get("ADDED"), "cwd": str(Path.cwd())}))
elif command == "console":
    print(ctypes.windll.kernel32.GetConsoleWindow(), flush=True)
elif command == "launch":
    game = subprocess.Popen([sys.executable, __file__, "game"])  # inherits our stdout
    while not Path(f"ready_{game.pid}").exists():
        time.sleep(0.01)
    if "--hang" in args:
        time.sleep(120)
    pid = args[args.index("--claim") + 1] if "--claim" in args else game.pid
    print(json.dumps({"ok": True, "processId": int(pid), "args": args}))
elif command == "game":
    secret = ctypes.create_string_buffer(b"KH2J" * 4096)
    beats = Path(f"beats_{os.getpid()}")
    beats.touch()
    Path(f"address_{os.getpid()}").write_text(str(ctypes.addressof(secret)), "utf-8")
    Path(f"ready_{os.getpid()}").touch()
    for _ in range(6000):
        with beats.open("ab") as file:
            file.write(b".")
        time.sleep(0.02)
elif command == "serve":
    if "--stubborn" in args:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    print("up", flush=True)
    time.sleep(120)
elif command == "die":
    print("x" * 100_000, "last words", file=sys.stderr)
    sys.exit(7)
