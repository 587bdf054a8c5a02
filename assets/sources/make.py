#!/usr/bin/env python3
"""Writes the game's art and sounds into the folder above this one. Needs only Python's standard library."""
from pathlib import Path

import arcade
import duel
import pinball
import platformer
import playgrounds
import sounds

ASSETS = Path(__file__).resolve().parent.parent

for folder, module in (('arcade', arcade), ('pinball', pinball), ('platformer', platformer), ('playgrounds', playgrounds)):
    for name, canvas in module.sprites():
        canvas.save(ASSETS / folder / f'{name}.png')

sheet, export = duel.fighter()
sheet.save(ASSETS / 'duel' / 'fighter.png')
(ASSETS / 'duel' / 'fighter.json').write_text(export)
duel.tiles().save(ASSETS / 'duel' / 'tiles.png')
duel.lift().save(ASSETS / 'duel' / 'lift.png')

for name, (samples, peak) in sounds.sounds().items():
    sounds.save(ASSETS / 'sounds' / f'{name}.wav', samples, peak)
