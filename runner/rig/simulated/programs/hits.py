"""kh2ctl hit: damage an actor through the mod, or drop the game's own hits."""

from functools import partial

from runner.rig.simulated.arguments import Refusal
from runner.rig.simulated.mod.damage import DropFilter
from runner.rig.simulated.programs.tool_run import Reply, ToolCommand, ToolRun
from scenarios.game.memory import spell_address

DAMAGE, KILL = 1, 2
OK, UNKNOWN_VICTIM, NO_STATS = 0, 1, 4
FRAME_TIMEOUT = 5


async def apply(operation: int, call: ToolRun) -> Reply:
    address = call.given.integer("--victim")
    amount = call.given.integer("--amount", None, -(2**31), 2**31 - 1) if operation == DAMAGE else 0
    game = call.game()
    if game.hit_busy:
        raise Refusal("Another hit request is pending")
    game.hit_busy, asked_at = True, game.frame
    try:
        if not await game.clock.until(lambda: game.frame != asked_at, FRAME_TIMEOUT):
            raise Refusal("No gameplay frame in 5 s; the hit request was cancelled")
    finally:
        game.hit_busy = False
    # The mod knows only the actors that it saw updated in the frame before.
    victim = game.actor_pool.find(address) if game.frames_in_room > 1 else None
    status, label, before, after = UNKNOWN_VICTIM, f"?@{address:X}", -1, -1
    if victim is not None and not victim.status_pointer:
        status, label = NO_STATS, victim.label
    elif victim is not None:
        status, label, before = OK, victim.label, victim.status.hp
        if operation == DAMAGE:
            game.mod.hp_loss.hurt(victim, amount)
        else:
            victim.status.hp = 0
        after = victim.status.hp
    game.log(
        f"[apply] frame {game.frame} op={operation} amount={amount} -> {label}"
        f" status={status} hp {before} -> {after}"
    )
    return {
        "ok": status == OK,
        "processId": game.pid,
        "status": status,
        "victim": spell_address(address),
        "hpBefore": before,
        "hpAfter": after,
        "frame": game.frame,
    }


async def drop(call: ToolRun) -> Reply:
    given, game = call.given, call.game()
    if given.has("--on") == given.has("--off"):
        raise Refusal("hit drop needs exactly one of --on and --off")
    wanted = DropFilter(
        given.integer("--attacker", 0), given.integer("--victim", 0), given.has("--enemies")
    )
    game.mod.damage.drop_filter = wanted if given.has("--on") else None
    return {
        "processId": game.pid,
        "dropEnabled": int(given.has("--on")),
        "enemyVictimsOnly": int(wanted.enemies_only),
        "claimCount": game.mod.damage.drop_count,
        "attacker": spell_address(wanted.attacker),
        "victim": spell_address(wanted.victim),
    }


async def claims(call: ToolRun) -> Reply:
    game = call.game()
    rows = [
        {
            "n": hit.number,
            "frame": hit.frame,
            "atkp": hit.attack_id,
            "attacker": spell_address(hit.attacker),
            "victim": spell_address(hit.victim),
            "damage": hit.damage,
            "victimHp": hit.victim_hp,
        }
        for hit in list(game.mod.damage.dropped)[-call.given.integer("--last", 16, 1) :]
    ]
    return {"processId": game.pid, "claimCount": game.mod.damage.drop_count, "claims": rows}


COMMANDS = {
    "hit damage": ToolCommand(partial(apply, DAMAGE), "--pid --victim --amount"),
    "hit kill": ToolCommand(partial(apply, KILL), "--pid --victim"),
    "hit drop": ToolCommand(drop, "--pid --attacker --victim", "--on --off --enemies"),
    "hit claims": ToolCommand(claims, "--pid --last"),
}
