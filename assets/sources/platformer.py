"""The pictures of the platformer in tests/examples: a sheet of 16 px tiles, the hero and a strip of hills."""
import math

from paint import (BLUE, CYAN, GOLD, INK, IRON, ORANGE, RED, STEEL, VIOLET, WHITE, Canvas, disc, mix, polygon,
                   rectangle, stroke)

EARTH = (112, 78, 60)
GRASS = (92, 184, 96)
WOOD = (186, 134, 78)
CLAY = (196, 96, 72)
CELL = rectangle(0, 0, 16, 16)


def cell():
    return Canvas(16, 16, (0, 0))


def ground(shape, turf=None):
    canvas = cell().fill(shape, EARTH)
    for x, y in ((3, 9), (11, 13), (13, 6), (6, 14)):
        canvas.fill(rectangle(x, y, x + 2, y + 1) & shape, mix(EARTH, INK, 0.3))
    return canvas.fill(stroke(turf, 3.5) & shape, GRASS) if turf else canvas


def brick():
    canvas = cell().fill(CELL, mix(CLAY, INK, 0.55))
    for left, top in ((0, 0), (8, 0), (-4, 8), (4, 8), (12, 8)):
        canvas.fill(rectangle(left, top, left + 7, top + 7), CLAY)
    return canvas


def slab(colour):
    return cell().plate(rectangle(1, 1, 15, 15), colour, bevel=1.5, outline=1)


def crate(colour):
    brace = stroke([(3, 3), (13, 13)], 0.8) | stroke([(13, 3), (3, 13)], 0.8)
    return slab(colour).fill(brace, mix(colour, INK, 0.45))


def belt(phase):
    canvas = cell().fill(CELL, IRON).fill(rectangle(0, 0, 16, 4), INK).fill(disc((8, 10), 4), STEEL)
    for left in (0, 8, 16):
        canvas.fill(rectangle(left - 2 * phase, 1, left - 2 * phase + 4, 3), GOLD)
    return canvas


def spikes():
    canvas = cell()
    for left in (0, 8):
        canvas.fill(polygon([(left, 16), (left + 4, 7), (left + 8, 16)]), WHITE)
    return canvas


def board(colour):
    return cell().fill(rectangle(0, 0, 16, 4), colour).fill(rectangle(0, 3, 16, 4), mix(colour, INK, 0.5))


def coin(half_width):
    return cell().plate(rectangle(8 - half_width, 3, 8 + half_width, 13, half_width - 0.1), GOLD, bevel=1, outline=0.8)


def tiles():
    cells = [
        ground(CELL, [(-4, 0), (20, 0)]), ground(CELL),
        ground(polygon([(0, 16), (16, 0), (16, 16)]), [(-4, 20), (20, -4)]),
        ground(polygon([(0, 0), (16, 16), (0, 16)]), [(-4, -4), (20, 20)]),
        brick(), slab(GOLD).fill(disc((8, 8), 3), ORANGE), slab(IRON),
        cell().fill(CELL, CYAN).fill(stroke([(3, 12), (11, 4)], 0.7) | rectangle(0, 0, 16, 2), WHITE),
        *(belt(phase) for phase in range(4)), spikes(), board(STEEL), crate(WOOD), board(WOOD),
        *(coin(half_width) for half_width in (5, 3, 1, 3)),
        cell().fill(rectangle(3, 0, 5, 16), WHITE).fill(polygon([(5, 0), (15, 4), (5, 8)]), RED),
        cell().plate(disc((8, 15), 7) & CELL, VIOLET, outline=0.8).fill(disc((5, 12), 1.2) | disc((11, 12), 1.2), INK),
        crate(STEEL), cell().fill(polygon([(2, 16), (8, 4), (14, 16)]), IRON)]
    sheet = Canvas(128, 48)
    for index, picture in enumerate(cells):
        sheet.paste(picture, 16 * (index % 8), 16 * (index // 8))
    return sheet


def hero():
    """Standing and crouching, each in a frame of 12 by 24 px."""
    sheet = Canvas(24, 24)
    for index, top in enumerate((1, 11)):
        frame = Canvas(12, 24, (0, 0)).plate(rectangle(1, top, 11, 23, 3), BLUE, bevel=1.5, outline=1)
        frame.fill(rectangle(5, top + 3, 11, top + 7), WHITE).fill(rectangle(8, top + 4, 10, top + 6), INK)
        sheet.paste(frame, 12 * index, 0)
    return sheet


def hills():
    """Its right edge goes on at its left."""
    canvas = Canvas(256, 192, (0, 0))
    for base, waves, colour in ((50, 1, (52, 72, 116)), (100, 2, (44, 60, 92))):
        for x in range(256):
            turn = 2 * math.pi * x / 256
            top = base + 22 * math.sin(waves * turn) + 9 * math.sin((waves + 2) * turn + 1)
            canvas.fill(rectangle(x, round(top), x + 1, 192), colour)
    return canvas


def sprites():
    return (('tiles', tiles()), ('hero', hero()), ('hills', hills()))
