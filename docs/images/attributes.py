"""Draw attributes.png again, after the animals change: python docs/images/attributes.py"""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from cityw.stimuli.assignment import ATTRIBUTES
from cityw.stimuli.drawing import VALUE_NAMES, draw

HEIGHT, ACROSS, DOWN, MARGIN = 180, 246, 225, 120

sheet = Image.new("RGB", (MARGIN + 3 * ACROSS, len(ATTRIBUTES) * DOWN), "white")
pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(23)
for row, attribute in enumerate(ATTRIBUTES):
    top = row * DOWN
    pen.text((MARGIN / 2, top + HEIGHT / 2), attribute, "black", font, anchor="mm")
    for value, name in enumerate(VALUE_NAMES[attribute]):
        left = MARGIN + value * ACROSS
        sheet.paste(
            draw(tuple(value if each == attribute else 0 for each in ATTRIBUTES), HEIGHT), (left, top)
        )
        pen.text((left + ACROSS / 2, top + HEIGHT + 18), f"{value}: {name}", "black", font, anchor="mm")
sheet.quantize().save(Path(__file__).with_suffix(".png"))
