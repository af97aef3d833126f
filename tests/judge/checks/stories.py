# ruff: noqa
from judge.testing.mod_lines import *
from judge.testing.sound import *

AXEL, lease_line, stats, dealt = AXEL_ROOM, lease, target_stats, dealt_hit
published, applied = progress_published, progress_applied
