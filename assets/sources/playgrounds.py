"""The ball of Balls and Billiards, and the concave things of Pile."""
from paint import *


def ball():
    """White, to be tinted."""
    def shader(x, y, d):
        height = math.sqrt(max(0, 1 - (x * x + y * y) / 31.5 ** 2))
        light = clamp(0.78 * height - (0.35 * x + 0.5 * y) / 31.5)
        return mix((70, 74, 104), (255, 255, 255), light ** 0.8), clamp(0.5 - d)

    return Canvas(64, 64).paint(disc((0, 0), 31.5), shader)


def sprites():
    yield 'ball', ball()
    things = {
        'star': (star(5, 36, 15).grown(2), GOLD),
        'moon': (disc((0, 0), 34) - disc((17, -6), 28), CYAN),
        'magnet': (arc(23, 0, 180, 16, (0, 4)) | rectangle(-31, -32, -15, 6) | rectangle(15, -32, 31, 6), RED),
        'key': (disc((-22, 0), 13).edge(9) | rectangle(-10, -4, 40, 4, 1) | rectangle(20, 0, 26, 15)
                | rectangle(33, 0, 40, 18), ORANGE),
        'gear': (union([disc((0, 0), 25)] + [stroke([(0, 0), polar(31, 60 * i)], 6) for i in range(6)])
                 - disc((0, 0), 11), STEEL),
        'bone': (stroke([(-27, 0), (27, 0)], 6) | (disc((-30, 8), 9) | disc((30, 8), 9)).both(), WHITE),
        'anchor': (arc(30, 15, 165, 9, (0, 2)) | stroke([(0, -22), (0, 30)], 4.5) | stroke([(-14, -12), (14, -12)], 3.5)
                   | disc((0, -29), 7).edge(6), BLUE),
        'bolt': (polygon([(14, -38), (-22, 6), (-4, 6), (-14, 38), (22, -10), (4, -10)]).grown(1.5), VIOLET),
    }
    for name, (shape, colour) in things.items():
        yield f'pile-{name}', Canvas(88, 88).plate(shape, colour, 3)
