import time
from contextlib import suppress

from runner.rig.config import RIG_FILE
from tools.standins.checkout import standin_rig
from tools.standins.options import parser

options = parser.parse_args()
if options.folder.exists():
    parser.error(f"{options.folder} exists; name a new folder")
server_options = [f"--seed={options.seed}"]
if options.fault:
    server_options.append(f"--fault={options.fault}")
if options.quick_boot:
    server_options.append("--quick-boot")
with suppress(KeyboardInterrupt), standin_rig(options.folder, server_options) as standins:
    print(f"In another terminal: runner FILE --rig {standins.checkout / RIG_FILE}", flush=True)
    while True:
        time.sleep(60)
