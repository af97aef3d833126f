"""avatarctl: the poses that a game publishes and receives."""

import asyncio

from runner.rig.simulated.mod.packets import Pose
from runner.rig.simulated.programs.tool_run import Reply, ToolCommand, ToolRun, six_digits
from scenarios.game.session import HELD_FLAG


def _describe(pose: Pose, owner: int, flags: int = 0) -> Reply:
    stance = pose.stance
    return {
        "pos": [six_digits(value) for value in (stance.x, stance.y, stance.z)],
        "rot": six_digits(stance.facing),
        "motion": stance.motion,
        "motionTime": six_digits(stance.motion_time),
        "room": pose.room,
        "flags": flags,
        "hp": pose.hp,
        "owner": owner,
    }


async def peek(call: ToolRun) -> Reply:
    seconds, game = call.given.number("--seconds", 1, 0.001, 3600), call.game()
    first_frame = game.frame
    await asyncio.sleep(seconds)
    avatars, session = game.mod.avatars, game.mod.session
    reply: Reply = {
        "command": "peek",
        "localFramesPerSecond": six_digits((game.frame - first_frame) / seconds),
        "local": _describe(avatars.own_pose(), session.slot or 0) if game.frame else None,
    }
    for index, slot in enumerate(avatars.driven_slots):
        reply[f"puppet{index}"] = None
        if pose := avatars.poses.get(slot):
            described = _describe(pose, slot, 0 if avatars.fresh_pose(slot) else HELD_FLAG)
            reply[f"puppet{index}"] = {"active": slot in session.others, "pose": described}
    return reply


COMMANDS = {"peek": ToolCommand(peek, "--pid --seconds")}
