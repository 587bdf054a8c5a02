"""Duel's tiles, and its fighter: a posed skeleton, with the JSON that Aseprite would export for its slices and tags."""
import json
from dataclasses import dataclass

from paint import *

WIDTH, HEIGHT, COLUMNS = 160, 112, 6
FEET = (80, 108)
STONE = (38, 44, 84)


@dataclass
class Frame:
    """Points are from between the feet, and the fighter faces right."""
    milliseconds: int
    hip: tuple = (0, -27)
    lean: float = 6
    feet: tuple = ((-11, 0), (11, 0))
    hand: tuple = (15, -35)
    blade: float = -55
    trail: tuple = None  # The angles through which the blade has just swept.
    strikes: bool = False
    guards: bool = False


def stride(phase):
    feet = [(17 * math.cos(turn), min(0, 10 * math.sin(turn))) for turn in (phase + math.pi, phase)]
    return Frame(70, (0, -27 - 2 * abs(math.sin(phase))), 20, feet, (-5 - 4 * math.cos(phase), -32), -165)


LUNGE = {'feet': ((-19, 0), (21, 0))}
CLIPS = {
    'idle': [Frame(220), Frame(220, (0, -26), hand=(15, -33), blade=-52), Frame(220, (0, -25), hand=(15, -31), blade=-49)],
    'run': [stride(i * math.pi / 3) for i in range(6)],
    'jump': [Frame(100, (0, -30), 4, ((-9, -2), (10, -13)), (10, -44), -105)],
    'fall': [Frame(100, (0, -29), -4, ((-13, -6), (8, 0)), (17, -44), -35)],
    'slash': [Frame(80, (-2, -27), -6, hand=(4, -62), blade=-125), Frame(90, (-4, -26), -14, hand=(-6, -64), blade=-160),
              Frame(45, (4, -25), 16, hand=(27, -57), blade=-32, trail=(-110, -32), strikes=True, **LUNGE),
              Frame(65, (7, -23), 24, hand=(33, -42), blade=4, trail=(-60, 4), strikes=True, **LUNGE),
              Frame(190, (6, -23), 22, hand=(26, -29), blade=28, **LUNGE)],
    'sweep': [Frame(170, (-4, -19), 10, hand=(-14, -24), blade=-178),
              Frame(100, (8, -14), 48, hand=(36, -11), blade=3, trail=(-22, 3), strikes=True, **LUNGE),
              Frame(260, (6, -16), 40, hand=(30, -14), blade=-14, **LUNGE)],
    'guard': [Frame(100, (-3, -24), -4, hand=(15, -30), blade=-92, guards=True)],
    'reel': [Frame(110, (-4, -27), -26, ((-15, 0), (9, -5)), (8, -50), -80),
             Frame(190, (-5, -24), -14, ((-16, 0), (8, 0)), (10, -38), -20)],
    'down': [Frame(100, (-4, -13), 38, ((-24, 0), (10, 0)), (24, -30), 42)],
}
ONCE = {'slash', 'sweep', 'reel'}


def limb(start, end, bone, bend):
    """Two bones of equal length from `start` to `end`."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    span = math.hypot(dx, dy)
    out = bend * math.sqrt(max(0, bone * bone - span * span / 4)) / span
    return [start, (start[0] + dx / 2 + dy * out, start[1] + dy / 2 - dx * out), end]


def bounds(shape):
    left, top, right, bottom = (round(value) for value in shape.box)
    return {'x': left + FEET[0], 'y': top + FEET[1], 'w': right - left, 'h': bottom - top}


def pose(frame):
    """The frame's picture, in greys that the game tints, and its slices."""
    neck, crown = polar(20, frame.lean - 90, frame.hip), polar(31, frame.lean - 90, frame.hip)
    legs = [stroke(limb(frame.hip, (x, y - 3.5), 14, 1), 3.6) | stroke([(x, y - 2.5), (x + 5, y - 2.5)], 2.5)
            for x, y in frame.feet]
    torso = stroke([frame.hip, neck], 5) | stroke([polar(11, frame.lean - 90, frame.hip), polar(15, frame.lean - 90, frame.hip)], 8)
    head = disc(crown, 8)
    blade = stroke([polar(4, frame.blade, frame.hand), polar(40, frame.blade, frame.hand)], 1.8)
    hilt = polar(4, frame.blade, frame.hand)

    c = Canvas(WIDTH, HEIGHT, FEET)
    if frame.trail:
        start, end = frame.trail
        fan = polygon([frame.hand] + [polar(43, start + (end - start) * i / 12, frame.hand) for i in range(13)])
        c.paint(fan - disc(frame.hand, 16), lambda x, y, d: (WHITE, 0.6 * clamp(0.5 - d) * clamp(
            (math.degrees(math.atan2(y - frame.hand[1], x - frame.hand[0])) - start) / (end - start))))
    scarf = [neck, (neck[0] - 10, neck[1] + 4 - frame.lean / 6), (neck[0] - 20, neck[1] + 12 - abs(frame.lean) / 2)]
    c.plate(stroke(scarf, 2.4), WHITE, 1).plate(legs[0], mix(STEEL, IRON, 0.4), 1.5)
    c.plate(legs[1], mix(STEEL, WHITE, 0.4), 1.5).plate(torso, WHITE, 3)
    c.plate(stroke([crown, polar(14, frame.lean - 130, crown)], 2), STEEL, 1).plate(head, WHITE, 3)
    c.fill(stroke([polar(1, frame.lean, crown), polar(7, frame.lean, crown)], 2.1), INK)
    c.plate(stroke(limb(polar(16, frame.lean - 90, frame.hip), frame.hand, 11, -1), 3), mix(STEEL, WHITE, 0.4), 1.5)
    c.glow(blade, WHITE, 6).fill(blade, (255, 255, 255))
    c.plate(stroke([polar(4.5, frame.blade + turn, hilt) for turn in (-90, 90)], 1.4), STEEL, 1)

    slices = {'legs': legs[0] | legs[1], 'head': head, 'body': torso}
    if frame.guards:
        ward = arc(40, -44, 30, 3, (-15, -41))
        c.glow(ward, WHITE, 6).fill(ward, WHITE, 0.8)
        slices = {'legs': rectangle(-15, -20, 18, 0), 'guard': head | torso | ward}
    if frame.strikes:
        slices['blade'] = blade.grown(3)
    return c, {name: bounds(shape) for name, shape in slices.items()}


def fighter():
    frames = [frame for clip in CLIPS.values() for frame in clip]
    sheet = Canvas(WIDTH * COLUMNS, HEIGHT * math.ceil(len(frames) / COLUMNS))
    size, hidden = {'w': WIDTH, 'h': HEIGHT}, {'x': 0, 'y': 0, 'w': 0, 'h': 0}
    slices = [{'name': name, 'data': 'hit' if name == 'blade' else 'hurt', 'keys': []}
              for name in ('guard', 'head', 'body', 'legs', 'blade')]
    entries, tags = [], []
    for index, frame in enumerate(frames):
        picture, boxes = pose(frame)
        x, y = index % COLUMNS * WIDTH, index // COLUMNS * HEIGHT
        sheet.paste(picture, x, y)
        entries.append({'filename': f'fighter {index}', 'frame': {'x': x, 'y': y, **size}, 'rotated': False,
                        'trimmed': False, 'spriteSourceSize': {'x': 0, 'y': 0, **size}, 'sourceSize': size,
                        'duration': frame.milliseconds})
        for part in slices:
            box = boxes.get(part['name'], hidden)
            if box != (part['keys'][-1]['bounds'] if part['keys'] else hidden):
                part['keys'].append({'frame': index, 'bounds': box})
    for name, clip in CLIPS.items():
        first = tags[-1]['to'] + 1 if tags else 0
        tags.append({'name': name, 'from': first, 'to': first + len(clip) - 1,
                     'direction': 'pingpong' if name == 'idle' else 'forward', **({'repeat': '1'} if name in ONCE else {})})

    def rows(items):
        return '[\n  ' + ',\n  '.join(map(json.dumps, items)) + '\n]'

    meta = json.dumps({'image': 'fighter.png', 'format': 'RGBA8888', 'size': {'w': sheet.width, 'h': sheet.height}})
    return sheet, f'{{"frames": {rows(entries)}, "meta": {meta[:-1]}, "frameTags": {rows(tags)}, "slices": {rows(slices)}}}}}\n'


def ground(left=None, right=None):
    """A tile of rock, under a lit surface that runs from the height `left` to the height `right`."""
    def shader(x, y, _):
        depth = 99 if left is None else (y - left - (right - left) * x / 32) / math.hypot(1, (right - left) / 32)
        seam = min(y % 16, (x + 16 * (y // 16)) % 32) < 1
        rock = mix(mix(STONE, INK, 0.4 * seam), BLUE, 0.35 * clamp(1 - depth / 12))
        return mix(rock, CYAN, clamp(3.5 - depth)), clamp(depth + 0.5)

    return Canvas(32, 32, (0, 0)).paint(rectangle(0, 0, 32, 32), shader)


def tiles():
    """In the order of tiles.tsx."""
    ledge = Canvas(32, 32, (0, 0)).fill(stroke([(0, 5), (8, 14), (16, 5), (24, 14), (32, 5)], 1.2), IRON)
    ledge.fill(rectangle(-1, 0, 33, 6), IRON).fill(rectangle(-1, 0, 33, 3), MINT)
    sheet = Canvas(32 * 6, 32)
    for index, tile in enumerate([ground(), ground(0, 0), ground(32, 0), ground(32, 16), ground(16, 0), ledge]):
        sheet.paste(tile, 32 * index, 0)
    return sheet


def lift():
    c = Canvas(112, 24, (56, 0))
    for x in (-34, 34):
        c.plate(rectangle(x - 9, 8, x + 9, 17, 1), IRON, 1.5).lamp((x, 17), 2.5, ORANGE, 4)
    return c.plate(rectangle(-55, 1, 55, 12, 3), STEEL, 2).fill(rectangle(-54, 0, 54, 3, 1), GOLD)
