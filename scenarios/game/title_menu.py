"""Where the title menu shows which row is chosen, on a 1920x1080 screen."""

SCREEN_SIZE = (1920, 1080)
PROBE_COLUMNS = (1700, 1800)
NEW_GAME_ROW = 825
LOAD_ROW = 915


def is_highlight(red: int, green: int, blue: int) -> bool:
    return red > 190 and 60 < green < 170 and blue < 100
