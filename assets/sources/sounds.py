"""The sound effects: swept tones and filtered noise, as 16-bit mono WAV files."""
import math
import random
import struct
import wave

RATE = 22050


def sine(phase):
    return math.sin(2 * math.pi * phase)


def reed(phase):
    return (sine(phase) + sine(3 * phase) / 3 + sine(5 * phase) / 6) * 0.9


def shaped(samples, decay):
    """Fades in over 2 ms and out to nothing, so that neither end clicks."""
    return [value * min(1, i / (0.002 * RATE)) * (1 - i / len(samples)) ** decay for i, value in enumerate(samples)]


def tone(seconds, start, end=None, voice=sine, decay=2):
    count, phase, samples = int(seconds * RATE), 0, []
    for i in range(count):
        phase += start * ((end or start) / start) ** (i / count) / RATE
        samples.append(voice(phase))
    return shaped(samples, decay)


def noise(seconds, start, end, decay=2):
    """Through a low-pass filter whose corner slides from `start` to `end` Hz."""
    rng, count, level, samples = random.Random(1), int(seconds * RATE), 0, []
    for i in range(count):
        pull = 1 - math.exp(-2 * math.pi * start * (end / start) ** (i / count) / RATE)
        level += pull * (rng.uniform(-1, 1) - level)
        samples.append(level / math.sqrt(pull))
    return shaped(samples, decay)


def chord(*layers):
    return [sum(layer[i] for layer in layers if i < len(layer)) for i in range(max(map(len, layers)))]


def tune(gap, ring, semitones, voice=reed):
    return chord(*([0] * int(i * gap * RATE) + tone(ring, 440 * 2 ** (note / 12), voice=voice)
                   for i, note in enumerate(semitones)))


def sounds():
    """Each with its peak level."""
    return {
        'shoot': (tone(0.09, 1100, 320, reed), 0.22),
        'bank': (chord(tone(0.12, 1320, decay=4), tone(0.08, 1980, decay=4)), 0.22),
        'clink': (chord(tone(0.07, 820, decay=4), tone(0.05, 2170, decay=4), noise(0.04, 6000, 2000)), 0.3),
        'hit': (chord(tone(0.09, 280, 110, reed), noise(0.07, 3000, 500)), 0.4),
        'burst': (chord(noise(0.4, 2400, 90), tone(0.3, 130, 40)), 0.6),
        'blast': (chord(noise(1.0, 1800, 40), tone(0.8, 90, 25)), 0.85),
        'bolt': (tone(0.14, 240, 520, reed), 0.2),
        'pickup': (tune(0.05, 0.14, [3, 7, 10, 15]), 0.4),
        'wave': (tune(0.11, 0.3, [-9, -2, 3]), 0.4),
        'over': (tune(0.2, 0.45, [-2, -6, -9, -14]), 0.5),
        'select': (tone(0.05, 660, 880, reed), 0.25),
        'clack': (chord(tone(0.035, 1750, decay=5), tone(0.03, 2900, decay=5), noise(0.015, 8000, 4000)), 0.6),
        'flipper': (chord(tone(0.07, 190, 70, reed, 3), noise(0.04, 2500, 400)), 0.45),
        'knock': (chord(tone(0.05, 420, 260, decay=4), noise(0.025, 3500, 900)), 0.4),
        'bumper': (chord(tone(0.1, 240, 90, reed), tone(0.25, 784, decay=5), tone(0.18, 1568, decay=5)), 0.5),
        'sling': (chord(tone(0.11, 180, 620, reed, 3), noise(0.03, 5000, 1000)), 0.4),
        'chime': (chord(tone(0.3, 1047, decay=4), tone(0.2, 2093, decay=5)), 0.3),
        'bell': (chord(tone(0.7, 660, decay=3), tone(0.5, 1584, decay=4), tone(0.25, 2970, decay=5)), 0.45),
        'tick': (chord(tone(0.02, 2400, decay=3), noise(0.01, 7000, 5000)), 0.2),
        'splash': (chord(noise(0.35, 4200, 500), tone(0.14, 260, 900)), 0.35),
        'plunger': (chord(tone(0.22, 90, 330, reed), noise(0.06, 1500, 300)), 0.45),
        'swing': (noise(0.16, 500, 4500, 1), 0.25),
    }


def save(path, samples, peak):
    gain = 32767 * peak / max(map(abs, samples))
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), 'wb') as file:
        file.setparams((1, 2, RATE, 0, 'NONE', ''))
        file.writeframes(struct.pack(f'<{len(samples)}h', *(round(value * gain) for value in samples)))
