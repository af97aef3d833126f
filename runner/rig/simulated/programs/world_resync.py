"""kh2ctl world-resync: ask the host's mod to resync its friends."""

from runner.rig.simulated.arguments import Refusal
from runner.rig.simulated.programs.tool_run import Reply, ToolCommand, ToolRun


async def world_resync(call: ToolRun) -> Reply:
    choice, game = call.given.choice("--slot", ("1", "2", "all"), "all"), call.game()
    session, resync = game.mod.session, game.mod.resync
    slots = (1, 2) if choice == "all" else (int(choice),)
    if not session.is_host:
        raise Refusal("This game has no admitted host runtime")
    if resync.is_busy:
        raise Refusal("Another resync request is waiting")
    if absent := [slot for slot in slots if slot not in session.others]:
        raise Refusal(f"the simulator does not model a resync of the empty slot {absent[0]}")
    resync.request([session.others[slot] for slot in slots])
    return {
        "queued": True,
        "nativeConvergence": False,
        "processId": game.pid,
        "targetMask": sum(1 << slot for slot in slots),
        "generation": session.generation,
        "deliverySerial": resync.requests,
    }


COMMANDS = {"world-resync": ToolCommand(world_resync, "--pid --slot")}
