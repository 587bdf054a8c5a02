"""The playfield and the bumper of the pinball table. The game draws its walls and moving parts from their shapes."""
import random

from paint import *

WIDTH, HEIGHT, MIDDLE = 490, 690, 230


def bumper():
    canvas = Canvas(56, 56).glow(disc((0, 0), 22), RED, 6).plate(disc((0, 0), 21), RED, 3)
    canvas.plate(disc((0, 0), 14), WINE, 2)
    return canvas.fill(star(5, 11, 4.8), GOLD).lamp((0, 0), 2, WHITE)


def chevron(center, heading):
    return stroke([polar(9, heading - 125, center), polar(4, heading, center), polar(9, heading + 125, center)], 1.8)


def playfield():
    """A night sky with a ringed planet, and arrows along the shots from the flippers."""
    canvas = Canvas(WIDTH, HEIGHT, (0, 0))
    for y in range(HEIGHT):
        canvas.pixels[y * WIDTH:(y + 1) * WIDTH] = [(*mix((36, 22, 74), (10, 16, 42), y / HEIGHT), 1.0)] * WIDTH
    rng = random.Random(3)
    for _ in range(170):
        spot = rng.uniform(0, WIDTH), rng.uniform(0, HEIGHT)
        canvas.fill(disc(spot, rng.uniform(0.4, 1.1)), mix(BLUE, WHITE, rng.random()), rng.uniform(0.2, 0.6))

    def planet(x, y, d):
        light = clamp(0.55 - (x - MIDDLE + y - 180) / 260) + 0.07 * math.sin((y + 0.3 * x) / 7)
        return mix((24, 18, 62), (84, 50, 140), light), clamp(0.5 - d)

    def ring(x, y):
        across, along = (y - 180) + 0.3 * (x - MIDDLE), x - MIDDLE
        return abs(math.hypot(along, across * 4.2) - 150) / 2.5 - 5

    canvas.glow(disc((MIDDLE, 180), 92), VIOLET, 34, 0.25).paint(disc((MIDDLE, 180), 92), planet)
    behind = disc((MIDDLE, 180), 92) & Shape(lambda x, y: y - 180 + 0.3 * (x - MIDDLE), ())
    canvas.fill(Shape(ring, (60, 110, 400, 250)) - behind, VIOLET, 0.3)

    canvas.fill(disc((MIDDLE, 385), 58).edge(2) | disc((MIDDLE, 385), 12).edge(2), IRON, 0.8)
    for step in range(3):
        opacity = 0.5 - 0.13 * step
        canvas.fill(chevron(polar(34 + 18 * step, 52, (110, 384)), -128), MINT, opacity)
        canvas.fill(chevron(polar(34 + 18 * step, 128, (356, 392)), -52), GOLD, opacity)
        canvas.fill(chevron((MIDDLE, 468 + 18 * step), -90), VIOLET, opacity)
        canvas.fill(chevron((469, 380 + 26 * step), -90), RED, opacity)
    return canvas


def sprites():
    yield 'bumper', bumper()
    yield 'playfield', playfield()
