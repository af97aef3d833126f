"""Play a route, step by step."""

import math
from contextlib import suppress
from functools import singledispatch

from runner.bots.game_view import Point, View
from runner.bots.pilot import RoutePilot
from runner.bots.route_fight import RouteFightBot
from runner.bots.stall_watch import Stuck
from runner.recording.folder import write_json
from runner.rig.interface import RigError
from scenarios.format.route import (
    Battle,
    Dialog,
    Door,
    Film,
    Hold,
    React,
    RouteStep,
    Skip,
    Still,
    Stop,
    Tap,
    WaitRoom,
    Walk,
)

GRACE_SECONDS = 120
PUSH_WITHIN = 60
STUCK_CLIP_SECONDS = 10
SKIP_KEYS = (("start", 800), ("down", 400), ("confirm", 2000))  # each with its pause in ms

Next = int | None  # the route step to go on at, if it is not the following one


async def fly(pilot: RoutePilot) -> None:
    """Play the whole route. Raises Stuck, after keeping a picture and a clip of the place."""
    try:
        await pilot.within(pilot.step.seconds + GRACE_SECONDS, "the route", _follow_route(pilot))
    except Stuck as stuck:
        pilot.note("stuck", why=str(stuck))
        await pilot.game.release_input()
        if not pilot.step.external_evidence:
            with suppress(RigError):
                await pilot.capture("stuck")
            pilot.film("stuck", STUCK_CLIP_SECONDS)
        raise
    finally:
        write_json(pilot.folder / "doors.json", pilot.doors)
    pilot.note("done")


async def _follow_route(pilot: RoutePilot) -> None:
    while (number := pilot.number) < len(pilot.route.steps):
        leg = pilot.route.steps[number]
        pilot.note("step", number=number, do=leg.called)
        if leg.clip:
            pilot.film(leg.name or f"step{number}", leg.clip)
        try:
            following = await pilot.within(leg.timeout_sec, "it", follow(leg, pilot))
            if isinstance(leg, Door) and leg.settle:
                settling = pilot.settle(menus=leg.menus)
                await pilot.within(leg.settle_sec, "the wait for free play", settling)
        except Stuck as stuck:
            raise Stuck(f"route step {number} ({leg.called}): {stuck}") from None
        pilot.number = number + 1 if following is None else following


@singledispatch
async def follow(leg: RouteStep, pilot: RoutePilot) -> Next:
    raise NotImplementedError(leg.called)


@follow.register
async def _walk(leg: Walk, pilot: RoutePilot) -> None:
    def has_arrived(view: View) -> bool:
        return pilot.position is not None and math.dist(pilot.position, leg.to) <= leg.tol

    await pilot.steer(lambda here: leg.to, has_arrived, leg.advance)


@follow.register
async def _door(leg: Door, pilot: RoutePilot) -> None:
    is_pushing = False
    crossing: dict[str, object] = {"step": pilot.number, "from": None, "at": None, "to": leg.room}

    def goal(here: Point) -> Point:
        nonlocal is_pushing
        is_pushing |= math.dist(here, leg.to) <= PUSH_WITHIN
        crossing.update({"from": pilot.room, "at": here})
        return (leg.to[0] + leg.push[0], leg.to[1] + leg.push[1]) if is_pushing else leg.to

    await pilot.steer(goal, lambda view: view.state[:2] == leg.room, leg.advance)
    pilot.doors.append(crossing)
    pilot.note("door", at=crossing["at"])


@follow.register
async def _hold(leg: Hold, pilot: RoutePilot) -> None:
    await pilot.hold(leg.keys, leg.ms)


@follow.register
async def _tap(leg: Tap, pilot: RoutePilot) -> None:
    for _ in range(leg.times):
        await pilot.tap(leg.key, ms=leg.ms, gap_ms=leg.gap_ms)


@follow.register
async def _react(leg: React, pilot: RoutePilot) -> None:
    await pilot.wait_for(lambda view: view.state.is_free and view.reaction == leg.code, leg.advance)
    await pilot.tap("react")
    await pilot.settle()


@follow.register
async def _dialog(leg: Dialog, pilot: RoutePilot) -> None:
    await pilot.settle(leg.calm_sec)


@follow.register
async def _skip(leg: Skip, pilot: RoutePilot) -> None:
    await pilot.wait_for(lambda view: view.state.in_event, advance=False)
    for key, gap_ms in SKIP_KEYS:
        await pilot.tap(key, gap_ms=gap_ms)


@follow.register
async def _wait_room(leg: WaitRoom, pilot: RoutePilot) -> None:
    await pilot.wait_for(
        lambda view: view.state.is_free and view.state[:2] == leg.room, leg.advance
    )


@follow.register
async def _battle(leg: Battle, pilot: RoutePilot) -> Next:
    return await RouteFightBot(leg, pilot).fight()


@follow.register
async def _still(leg: Still, pilot: RoutePilot) -> None:
    await pilot.capture(leg.name or f"step{pilot.number}")


@follow.register
async def _film(leg: Film, pilot: RoutePilot) -> None:
    """Nothing is left to do: `_follow_route` starts every route step's clip."""


@follow.register
async def _stop(leg: Stop, pilot: RoutePilot) -> Next:
    return len(pilot.route.steps)
