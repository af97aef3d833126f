import cv2
import numpy as np

from clips.likeness import Thumbnail


def scenery(seed):
    shapes = np.random.default_rng(seed).integers(0, 255, (9, 16, 3), np.uint8)
    return cv2.resize(shapes, (1920, 1080))


def test_a_scene_is_known_again_smaller_dimmer_and_a_little_later():
    seen = cv2.resize(np.roll(scenery(1), 20, axis=1) // 2, (1280, 720))
    assert Thumbnail(scenery(1)).looks_like(Thumbnail(seen))


def test_another_scene_or_black_is_not():
    black = np.zeros_like(scenery(1))
    assert not Thumbnail(black).looks_like(Thumbnail(black))
    cv2.putText(with_counter := black.copy(), "60 FPS", (20, 80), 0, 3, (255, 255, 255), 8)
    for other in (scenery(2), black, with_counter):
        assert not Thumbnail(scenery(1)).looks_like(Thumbnail(other))
