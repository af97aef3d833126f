"""Which of the mod's documented lines the simulated mod can log."""

from scenarios.log_lines.documented import DOCUMENTED_LINES

# A failure that depends on a line which starts in any other way is not held against the mod.
_WHOLE_TAGS = (
    "apply coop-difficulty crash damagepolicy drop enemy-binding hit hitwitness hp "
    "privatestatus puppet saveguard statehash warp"
)
_HEADS = {
    "axel-boundary": "configured=|site=|stop",
    "combat-admission": "configured=|deferred|forwarded|published|client ack|ack|decided|released"
    "|release-waiting|retired|continue-retry|hp-loss",
    "downed": "configure requested= control= fixture=|command|gate|kill|episode|revive episode="
    "|revive returned|revive-request|logical|sitting out|hold lost|full party down episode=",
    "enemy-mirror": "configured=|hit|take-over|release|retire frame=|actor|stats|trace-|host"
    "|client|stream-ignored",
    "enemy-target": "configure|search-swap|search-restore|assign|boss-target|authority|forward"
    "|veto|remote-hit|stats|stop",
    "enemysync": "host|client|spawn|native census",
    "event-control": "recovered|resync|owner ack",
    "hitclaim": "receive|reject epoch=",
    "hittrace": "event|context|actor|input|summary",
    "missing-party": "born",
    "mission-mirror": "host|client end deferred|client end like",
    "progresssync": "host|apply version=",
    "prologue": "construction|local body|duplicate|hold|control|unpinned|encounter exit|off",
    "resync": "plan|ack",
    "revive-prompt": "none|local-downed|event|native-reaction|no-target|out-of-range|hold",
}
_STARTS = (
    *(f"[{tag}{end}" for tag in _WHOLE_TAGS.split() for end in "] "),
    *(f"[{tag}] {head}" for tag, heads in _HEADS.items() for head in heads.split("|")),
)

MODELLED_LINES = tuple(line for line in DOCUMENTED_LINES if line.startswith(_STARTS))
