import sys
import time
from contextlib import suppress
from pathlib import Path

from runner.rig.config import RIG_FILE
from tools.standins.checkout import standin_rig
from tools.standins.options import parser

options = parser.parse_args()
if options.folder.exists():
    parser.error(f"{options.folder} exists; name a new folder")
server_options = [word for word in sys.argv[1:] if Path(word) != options.folder]
with suppress(KeyboardInterrupt), standin_rig(options.folder, server_options) as standins:
    print(f"In another terminal: runner FILE --rig {standins.checkout / RIG_FILE}", flush=True)
    while True:
        time.sleep(60)
