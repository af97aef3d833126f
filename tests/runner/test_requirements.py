import json

from runner.requirements import needs_of
from scenarios.format.loading import load_scenario


def needs(tmp_path, *steps, game_films=True):
    (path := tmp_path / "case.json").write_text(
        json.dumps({"steps": [*[{"do": "launch"}] * 2, *steps]})
    )
    return needs_of(load_scenario(path), tmp_path, game_films=game_films)


def test_only_the_programs_and_ports_that_steps_use_are_needed(tmp_path):
    assert needs(tmp_path).programs == set()
    network = needs(tmp_path, {"do": "relay", "port": 7000}, {"do": "runtime", "role": "player"})
    assert (network.programs, network.relay_ports) == ({"relay", "runtime"}, (7000,))
    in_a_fight = {"do": "fight", "sample": {"expr": "bridge(0)"}}
    for step in ({"do": "transition_check", "instances": [0, 1]}, in_a_fight):
        assert needs(tmp_path, step).programs == {"avatarctl"}


def test_each_seats_longest_clip_counts(tmp_path):
    fight = {"do": "fight", "clip": {"seconds": 30, "fps": 20}}
    steps = [fight, {"do": "clip", "seconds": 4}, {"do": "owner_downs", "clipSeconds": 12}]
    assert needs(tmp_path, *steps).clip_seconds_at_once == 20 + 12
    assert needs(tmp_path, *steps, game_films=False).clip_seconds_at_once == 0


def test_a_routes_clips_count(tmp_path):
    (tmp_path / "route.json").write_text(json.dumps({"steps": [{"do": "clip", "clip": 7}]}))
    assert needs(tmp_path, {"do": "pilot", "route": "route.json"}).clip_seconds_at_once == 7
