"""The arcade's sprites. Each faces right and turns about the centre of its image, so parts overlay their hulls."""
import random

from paint import *


def ship():
    c = Canvas(48, 48)
    c.plate(polygon([(6, 4), (-6, 19), (-16, 20), (-11, 11), (-11, 4)]).both(), BLUE, 2)
    c.plate(stroke([(-12, 18), (3, 18)], 1.8).both(), WHITE, 1)
    c.plate(rectangle(-17, -5, -8, 5, 1), IRON, 1.5)
    c.plate(symmetric([(21, 0), (9, 5.5), (-3, 8), (-13, 6), (-10, 0)]), WHITE, 3)
    c.plate(symmetric([(11, 0), (4, 3), (-3, 3), (-4, 0)]), (20, 90, 190), 1.2, 0.8)
    return c.glow(stroke([(-18, -3), (-18, 3)], 1), CYAN, 4).fill(stroke([(-17.5, -3), (-17.5, 3)], 1), CYAN)


def dart():
    c = Canvas(40, 40)
    c.plate(polygon([(17, 8), (1, 15), (-14, 15), (-6, 8), (-4, 2), (4, 6)]).both(), WINE, 2)
    c.plate(symmetric([(9, 0), (2, 8), (-8, 6), (-15, 0)]), RED, 2.5)
    return c.lamp((0, 0), 3, WHITE, 2)


def warden():
    c = Canvas(80, 80)
    c.plate(stroke([(0, 0), polar(19, 42)], 3).both(), IRON, 1.5)
    c.plate(polygon([(-4, 12), (-14, 24), (-27, 21), (-18, 14), (-16, 5)]).both(), WINE, 2)
    c.plate(polygon([polar(18, 22.5 + 45 * i) for i in range(8)]), RED, 4)
    c.plate(disc((0, 0), 8.5), WINE, 1.5, 0.8)
    return c.lamp((2, 0), 4, WHITE, 3)


def mirror(c, shape, line):
    return c.glow(shape, MINT, 6).plate(shape, mix(MINT, INK, 0.2), 2, 0).fill(line, WHITE, 0.9)


def warden_shield():
    return mirror(Canvas(80, 80), arc(29, -74, 74, 8), arc(30.5, -70, 70, 1.6))


def ram():
    c = Canvas(80, 80)
    c.plate(polygon([(-4, 10), (-18, 21), (-31, 17), (-21, 13), (-17, 6)]).both(), WINE, 2)
    c.plate(symmetric([(22, 0), (14, 10), (-6, 15), (-19, 9), (-19, 0)]), RED, 3.5)
    for x in (-11, -6, -1):
        c.fill(stroke([(x, -5), (x, 5)], 1), WINE)
    return c.lamp((11, 0), 3, WHITE, 2).lamp((-22, 0), 7.5, GOLD, 7)


def ram_plate(side):
    def flip(points):
        return [(x, y * side) for x, y in points]

    c = Canvas(80, 80)
    c.plate(polygon(flip([(29, 0.5), (28, 7), (37, 14), (22, 18), (8, 25), (-10, 22), (-3, 12), (12, 8), (17, 0.5)])),
            STEEL, 3)
    for rivet in flip([(2, 18), (11, 16), (20, 12)]):
        c.fill(disc(rivet, 1.4), IRON)
    return c


def sentry():
    c = Canvas(96, 96)
    c.plate(star(6, 23, 14, 0).grown(1), WINE, 2.5).plate(disc((0, 0), 14), RED, 3)
    return c.lamp((0, 0), 7, WHITE, 4)


def sentry_ring():
    c = Canvas(96, 96)
    for start in (0, 120, 240):
        mirror(c, arc(37, start, start + 58, 7), arc(38, start + 2, start + 56, 1.5))
    return c


def boss_hull():
    c = Canvas(208, 208)
    for y in (22, 48):
        c.plate(rectangle(-92 + y / 3, y - 10, -50, y + 10, 3).both(), IRON, 3)
        c.glow(stroke([(-92 + y / 3, y - 5), (-92 + y / 3, y + 5)], 1.5).both(), ORANGE, 8)
        c.fill(stroke([(-91 + y / 3, y - 5), (-91 + y / 3, y + 5)], 1.5).both(), ORANGE)
    c.plate(symmetric([(34, 0), (38, 25), (76, 30), (92, 24), (74, 50), (40, 62), (22, 88), (-24, 92), (-42, 68),
                       (-66, 56), (-72, 14), (-60, 0)]), WINE, 5)
    c.plate(polygon([(30, 30), (72, 35), (66, 45), (34, 56), (16, 60), (-34, 60), (-58, 48), (-60, 26)]).both(), RED, 4)
    c.plate(symmetric([(20, 0), (14, 19), (-44, 19), (-54, 0)]), RED, 4)
    for x in range(-38, 4, 10):
        c.fill(stroke([(x - 4, 10), (x + 2, 0), (x - 4, -10)], 1.5), WINE)
    c.fill(stroke([(-50, 42), (-20, 42)], 1.2).both(), WINE)
    for side in (-1, 1):
        c.plate(disc((70, 50 * side), 9), IRON, 2).plate(disc((-2, 82 * side), 9), IRON, 2).lamp((10, 43 * side), 3.5, WHITE)
    return c.plate(disc((36, 0), 21), IRON, 3).lamp((38, 0), 16, GOLD, 12)


def boss_visor():
    return mirror(Canvas(208, 208), arc(34, -52, 52, 10, (34, 0)), arc(36, -48, 48, 2, (34, 0)))


def boss_limb():
    """From its joint, at the centre, to the next joint 64 px to the right."""
    c = Canvas(144, 48)
    c.plate(stroke([(0, 0), (62, 0)], 6), IRON, 2)
    c.plate(symmetric([(56, 0), (54, 9), (38, 10), (32, 15), (12, 14), (8, 0)]), STEEL, 3.5)
    c.fill(stroke([(22, 0), (46, 0)], 2.2), RED)
    return c.plate(disc((0, 0), 14), IRON, 3).plate(disc((0, 0), 7), RED, 2)


def boss_claw():
    c = Canvas(128, 72)
    c.plate(polygon([(2, 6), (12, 24), (36, 29), (60, 12), (38, 18), (22, 13), (16, 2)]).both(), STEEL, 3)
    return c.plate(disc((0, 0), 15), RED, 3).lamp((0, 0), 5, WHITE)


def boss_turret():
    c = Canvas(72, 40)
    c.plate(rectangle(6, 2.5, 32, 8, 1).both(), IRON, 1.5)
    c.plate(polygon([polar(15, 22.5 + 45 * i) for i in range(8)]), STEEL, 3.5)
    return c.lamp((0, 0), 5, ORANGE)


def asteroid(radius, seed):
    """A faceted rock with bites out of it."""
    rng = random.Random(seed)
    count = 9 + radius // 6
    bites = {0, count // 2 - 1 + seed % 2, count - 3} if radius > 20 else {0, count // 2}
    turns = [(i + rng.uniform(-0.25, 0.25)) * 360 / count + seed * 70 for i in range(count)]
    reach = [radius * (rng.uniform(0.48, 0.62) if i in bites else rng.uniform(0.86, 1)) for i in range(count)]
    outer = [polar(r, turn) for r, turn in zip(reach, turns)]
    inner = [polar(r * rng.uniform(0.52, 0.72), turn + rng.uniform(-7, 7)) for r, turn in zip(reach, turns)]
    c = Canvas(2 * radius + 6, 2 * radius + 6)
    rock = polygon(outer)
    c.fill(rock.grown(1.3), INK).fill(rock, ROCK)
    for i in range(count):
        j = (i + 1) % count
        facing = math.atan2(outer[i][0] - outer[j][0], outer[j][1] - outer[i][1])
        for facet in ([outer[i], outer[j], inner[i]], [outer[j], inner[j], inner[i]]):
            light = 0.36 * math.cos(facing + 2.1) + rng.uniform(-0.09, 0.09) - 0.08
            c.fill(polygon(facet).grown(0.3) & rock, mix(ROCK, WHITE if light > 0 else INK, abs(light)))
    top = polygon(inner)
    for _ in range(radius // 5):
        center, size = polar(rng.uniform(0, 0.55) * radius, rng.uniform(0, 360)), rng.uniform(1.5, 1 + radius / 8)
        if top.distance(*center) < -size - 1:
            c.fill(disc((center[0] + 0.6, center[1] + 1), size), WHITE, 0.3)
            c.fill(disc(center, size), mix(ROCK, INK, 0.35))
            top = top - disc(center, size)
    return c.fill(rock.grown(-0.5).edge(1), WHITE, 0.2)


def bumper():
    c = Canvas(72, 72)
    mirror(c, disc((0, 0), 25).edge(6), disc((0, 0), 26).edge(1.4))
    return c.plate(disc((0, 0), 21), (26, 40, 72), 3, 1).fill(star(4, 10, 4), MINT, 0.8)


def pickup(colour, icon):
    frame = polygon([polar(15, 30 + 60 * i) for i in range(6)])
    c = Canvas(44, 44).glow(frame, colour, 7).fill(frame, mix(colour, INK, 0.75)).fill(frame.edge(2), colour)
    return c.fill(icon, WHITE)


def shot():
    c = Canvas(40, 20, (30, 10))
    c.paint(symmetric([(0, 4), (-29, 0)]), lambda x, y, d: (WHITE, clamp(0.5 - d) * clamp(1 + x / 29) * 0.6))
    return c.glow(disc((0, 0), 3), WHITE, 7).fill(disc((0, 0), 4), WHITE)


def bolt():
    return Canvas(24, 24).glow(disc((0, 0), 5), RED, 7).lamp((0, 0), 5, ORANGE, 3)


def logo():
    """The name, with a ball that banks off the rail beneath it."""
    c = Canvas(560, 150, (0, 0))
    letters = [
        stroke([(112, 26), (52, 26), (34, 44), (34, 82), (52, 100), (104, 100)], 9),
        stroke([(134, 100), (134, 48), (156, 26), (184, 26), (206, 48), (206, 100)], 9) | stroke([(134, 72), (206, 72)], 7),
        stroke([(238, 100), (238, 26), (290, 26), (304, 40), (304, 54), (290, 68), (238, 68)], 9)
        | stroke([(278, 70), (306, 100)], 9),
        stroke([(440, 100), (440, 26), (482, 72), (524, 26), (524, 100)], 9),
    ]
    for letter in letters:
        c.glow(letter, BLUE, 14).plate(letter, (205, 228, 255), 3.5, 2)
    rail = stroke([(30, 134), (528, 134)], 2)
    c.glow(rail, MINT, 9).fill(rail, MINT)
    path = stroke([(250, 112), (318, 130), (350, 92)], 2)
    c.paint(path, lambda x, y, d: (GOLD, clamp(0.5 - d) * clamp((x - 250) / 70)))
    c.glow(disc((372, 63), 44), GOLD, 16).plate(disc((372, 63), 44), GOLD, 5, 2)
    return c.plate(disc((372, 63), 22), WHITE, 0, 2).fill(disc((372, 63), 9), INK)


def sprites():
    fan = union([stroke([(0, 7), polar(14, turn, (0, 7))], 1.2) for turn in (-120, -90, -60)])
    chevrons = union([stroke([(x - 3, -6), (x + 3, 0), (x - 3, 6)], 1.3) for x in (-3, 4)])
    crest = polygon([(0, -8), (7, -5), (6, 3), (0, 9), (-6, 3), (-7, -5)])
    cross = rectangle(-7, -2, 7, 2) | rectangle(-2, -7, 2, 7)
    yield from {
        'ship': ship(), 'dart': dart(), 'warden': warden(), 'warden-shield': warden_shield(), 'ram': ram(),
        'ram-left': ram_plate(-1), 'ram-right': ram_plate(1), 'sentry': sentry(), 'sentry-ring': sentry_ring(),
        'boss-hull': boss_hull(), 'boss-visor': boss_visor(), 'boss-limb': boss_limb(), 'boss-claw': boss_claw(),
        'boss-turret': boss_turret(), 'bumper': bumper(), 'shot': shot(), 'bolt': bolt(), 'logo': logo(),
        'pickup-spread': pickup(VIOLET, fan), 'pickup-rapid': pickup(GOLD, chevrons),
        'pickup-shield': pickup(CYAN, crest), 'pickup-life': pickup(MINT, cross),
    }.items()
    for size, radius in enumerate((17, 32, 56)):
        for variant in range(3):
            yield f'asteroid-{size}{"abc"[variant]}', asteroid(radius, 3 * size + variant + 1)
