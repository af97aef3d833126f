"""Text that marks an event in a game's log, for steps and scenarios that wait for one."""

from scenarios.game.objects import AXEL
from scenarios.game.places import Site

LOAD_COMPLETE = "[warp] load complete "
FOLLOW_QUEUED = "[warp] client queued "
FOLLOW_ISSUED = "[warp] client issued "
HOST_ARRIVED = "[enemysync] host arrived epoch="
FRIEND_ARRIVED = "[enemysync] client arrived epoch="
ENEMY_DIED = "[enemysync] host death epoch"
STATE_HASH = "[statehash] role="
BODIES_BORN = "[missing-party] born "
UNPINNED_START = "[prologue] unpinned start"
HOLD_STARTED = "[combat-admission] deferred group=1 "
HOLD_RELEASED = "[combat-admission] released "
RELEASE_MET_EVENT = ("[combat-admission] release-waiting-event ", "[combat-admission] release-via ")
CONTINUE_TAKEN = "[combat-admission] continue-retry "
ACK_WITHHELD = "[combat-admission] client ack withheld "
SIGNS_OF_A_HOLD = tuple(
    f"[combat-admission] {event}" for event in ("deferred", "client ack", "decided", "released")
)
EXCEPTION, CRASH = GAME_FAULTS = ("EXCEPTION", "[crash]")
MIRROR_ON = "[enemy-mirror] configured=1 "
TARGET_ASSIGNED = "[enemy-target] assign "
HIT_FORWARDED = "[enemy-target] forward "
HIT_VETOED = "[enemy-target] veto "
REMOTE_HIT = "[enemy-target] remote-hit "
SIGNS_OF_A_FORWARD = (HIT_FORWARDED, REMOTE_HIT)
SEARCH_SWAPPED = "[enemy-target] search-swap ok=1"
CLONE_HAS_STATUS = "[privatestatus] kind=3 "
DEATH_APPLIED = "[enemysync] client: host death netId "
HIT_BY_AXEL = f" attacker={AXEL.name} "
MIRRORED_HIT = "[enemy-mirror] hit "
DOWN = "[downed] gate intercept"
FORCED_DOWN = "[downed] kill actor="
EPISODE_REMINTED = "[downed] episode re-minted "
REVIVED = "[downed] revive returned"
STOOD_UP = "[downed] logical hold ended"  # unless the line goes on with WILL_SIT_OUT
WILL_SIT_OUT = " retired; sitting out into the next room"
SAT_OUT = "[downed] sitting out in the new room "
RESOLVED = "[downed] logical resolve after transition "
PARTY_WIPE = "[downed] full party down"
PUPPETS_SUSPENDED = "Puppets suspended"
PUPPETS_RESUMED = "Puppets resumed"


def control_released(site: Site) -> str:
    at = site.location
    return f"[prologue] control released at={at.logged_room} evt={at.evt} site={site.name} "
