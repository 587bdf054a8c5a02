"""A small painter for signed-distance shapes. Coordinates are pixels from a canvas's origin, with y down."""
import math
import struct
import zlib
from dataclasses import dataclass
from typing import Callable

# The colours carry meaning: mint reflects shots, steel is armour, gold is a weak spot and red is an enemy's hull.
INK = (9, 11, 26)
WHITE = (240, 246, 255)
STEEL = (146, 160, 194)
IRON = (62, 68, 104)
BLUE = (58, 150, 255)
CYAN = (110, 226, 255)
MINT = (96, 245, 200)
RED = (226, 58, 104)
WINE = (128, 34, 84)
VIOLET = (160, 104, 255)
GOLD = (255, 196, 64)
ORANGE = (255, 128, 64)
ROCK = (124, 112, 148)


def clamp(value, low=0.0, high=1.0):
    return max(low, min(high, value))


def mix(a, b, fraction):
    return tuple(x + (y - x) * fraction for x, y in zip(a, b))


def polar(radius, degrees, center=(0, 0)):
    angle = math.radians(degrees)
    return center[0] + radius * math.cos(angle), center[1] + radius * math.sin(angle)


@dataclass
class Shape:
    """Negative inside. `|`, `&` and `-` are union, intersection and difference."""
    distance: Callable[[float, float], float]
    box: tuple

    def __or__(self, other):
        box = (*map(min, self.box[:2], other.box[:2]), *map(max, self.box[2:], other.box[2:]))
        return Shape(lambda x, y: min(self.distance(x, y), other.distance(x, y)), box)

    def __and__(self, other):
        return Shape(lambda x, y: max(self.distance(x, y), other.distance(x, y)), self.box)

    def __sub__(self, other):
        return Shape(lambda x, y: max(self.distance(x, y), -other.distance(x, y)), self.box)

    def grown(self, by):
        left, top, right, bottom = self.box
        return Shape(lambda x, y: self.distance(x, y) - by, (left - by, top - by, right + by, bottom + by))

    def edge(self, width):
        return Shape(lambda x, y: abs(self.distance(x, y)) - width / 2, self.grown(width).box)

    def both(self):
        """The shape and its mirror image in the x axis."""
        left, top, right, bottom = self.box
        return self | Shape(lambda x, y: self.distance(x, -y), (left, -bottom, right, -top))


def union(shapes):
    first, *rest = shapes
    return first | union(rest) if rest else first


def disc(center, radius):
    cx, cy = center
    return Shape(lambda x, y: math.hypot(x - cx, y - cy) - radius, (cx - radius, cy - radius, cx + radius, cy + radius))


def _to_segment(x, y, a, b):
    dx, dy = b[0] - a[0], b[1] - a[1]
    t = clamp(((x - a[0]) * dx + (y - a[1]) * dy) / (dx * dx + dy * dy or 1))
    return math.hypot(x - a[0] - t * dx, y - a[1] - t * dy)


def _box_of(points):
    xs, ys = zip(*points)
    return min(xs), min(ys), max(xs), max(ys)


def stroke(points, radius):
    edges = list(zip(points, points[1:]))
    return Shape(lambda x, y: min(_to_segment(x, y, a, b) for a, b in edges), _box_of(points)).grown(radius)


def arc(radius, start, end, thickness, center=(0, 0)):
    return stroke([polar(radius, start + (end - start) * i / 20, center) for i in range(21)], thickness / 2)


def polygon(points):
    edges = list(zip(points, points[1:] + points[:1]))

    def distance(x, y):
        crossings = sum((a[1] > y) != (b[1] > y) and x < a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1])
                        for a, b in edges)
        return min(_to_segment(x, y, a, b) for a, b in edges) * (-1 if crossings % 2 else 1)

    return Shape(distance, _box_of(points))


def symmetric(half):
    """A polygon from the half of its outline that lies on one side of the x axis."""
    return polygon(half + [(x, -y) for x, y in reversed(half) if y])


def rectangle(left, top, right, bottom, rounding=0):
    left, top, right, bottom = left + rounding, top + rounding, right - rounding, bottom - rounding
    return polygon([(left, top), (right, top), (right, bottom), (left, bottom)]).grown(rounding)


def star(points, outer, inner, turn=-90):
    return polygon([polar(inner if i % 2 else outer, turn + i * 180 / points) for i in range(2 * points)])


class Canvas:
    def __init__(self, width, height, origin=None):
        self.width, self.height = width, height
        self.origin = origin or (width / 2, height / 2)
        self.pixels = [(*INK, 0.0)] * (width * height)

    def paint(self, shape, shader, reach=1):
        """Blends in shader(x, y, distance), which returns a colour and its opacity."""
        ox, oy = self.origin
        left, top, right, bottom = shape.grown(reach + 1).box
        for j in range(max(0, int(top + oy)), min(self.height, int(bottom + oy) + 1)):
            for i in range(max(0, int(left + ox)), min(self.width, int(right + ox) + 1)):
                x, y = i + 0.5 - ox, j + 0.5 - oy
                distance = shape.distance(x, y)
                if distance < reach:
                    self._blend(j * self.width + i, *shader(x, y, distance))
        return self

    def _blend(self, index, colour, alpha):
        if alpha > 0:
            *below, cover = self.pixels[index]
            total = alpha + cover * (1 - alpha)
            self.pixels[index] = (*mix(below, colour, alpha / total), total)

    def fill(self, shape, colour, opacity=1.0):
        return self.paint(shape, lambda x, y, d: (colour, opacity * clamp(0.5 - d)))

    def glow(self, shape, colour, reach, opacity=0.42):
        """A halo. Below an opacity of one half, fitted hitboxes leave it out."""
        return self.paint(shape, lambda x, y, d: (colour, opacity * clamp(1 - d / reach) ** 2), reach)

    def plate(self, shape, colour, bevel=2.5, outline=1.2):
        """An outlined slab with a bevel, lit from the top left."""
        _, top, _, bottom = shape.box

        def shader(x, y, d):
            slope_x = shape.distance(x + 0.5, y) - shape.distance(x - 0.5, y)
            slope_y = shape.distance(x, y + 0.5) - shape.distance(x, y - 0.5)
            light = -(0.45 * slope_x + 0.89 * slope_y) * clamp(bevel + d + 0.5) * 0.42
            light += 0.1 - 0.28 * (y - top) / (bottom - top)
            return mix(colour, WHITE if light > 0 else INK, min(1, abs(light))), clamp(0.5 - d)

        if outline:
            self.fill(shape.grown(outline), INK)
        return self.paint(shape, shader)

    def lamp(self, center, radius, colour, halo=4):
        """A round light in a dark socket."""
        self.fill(disc(center, radius + 1.3), INK)
        self.glow(disc(center, radius), colour, halo)
        return self.paint(disc(center, radius),
                          lambda x, y, d: (mix(colour, WHITE, clamp(-d / radius * 1.3 - 0.3)), clamp(0.5 - d)))

    def paste(self, other, left, top):
        for j in range(other.height):
            start = (top + j) * self.width + left
            self.pixels[start:start + other.width] = other.pixels[j * other.width:(j + 1) * other.width]
        return self

    def save(self, path):
        def chunk(kind, data):
            return struct.pack('>I', len(data)) + kind + data + struct.pack('>I', zlib.crc32(kind + data))

        rows = bytearray()
        for index, (*colour, alpha) in enumerate(self.pixels):
            if index % self.width == 0:
                rows.append(0)
            # Six bits a channel look the same and make the files a third smaller.
            rows += bytes(round(clamp(value / 255) * 63) * 255 // 63 for value in (*colour, alpha * 255))
        header = struct.pack('>IIBBBBB', self.width, self.height, 8, 6, 0, 0, 0)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b'\x89PNG\r\n\x1a\n' + chunk(b'IHDR', header) + chunk(b'IDAT', zlib.compress(rows, 9)) +
                         chunk(b'IEND', b''))
