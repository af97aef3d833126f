"""The game pad."""

BUTTONS = {
    "select": 0x1,
    "l3": 0x2,
    "r3": 0x4,
    "start": 0x8,
    "up": 0x10,
    "right": 0x20,
    "down": 0x40,
    "left": 0x80,
    "l2": 0x100,
    "r2": 0x200,
    "l1": 0x400,
    "r1": 0x800,
    "triangle": 0x1000,
    "circle": 0x2000,
    "cross": 0x4000,
    "square": 0x8000,
}
BUTTONS |= {"confirm": BUTTONS["cross"], "cancel": BUTTONS["circle"], "x": BUTTONS["square"]}
