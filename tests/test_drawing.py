"""The animals: what is hidden leaves no trace, and what is shown is plain to see."""

import random
from colorsys import rgb_to_hsv
from itertools import combinations, product
from math import dist

import numpy as np
import pytest
from PIL import ImageChops

from cityw.stimuli import drawing
from cityw.stimuli.assignment import ATTRIBUTES, Assignment
from cityw.stimuli.drawing import ASPECT, draw
from cityw.stimuli.errors import CitywError
from cityw.stimuli.trial import HIDDEN, LETTERS

# 200 pixels wide, as in the sort task: the smallest that a participant sees.
HEIGHT = 150
PLAIN = (0,) * len(ATTRIBUTES)
HIDDEN_PAIRS = list(combinations(ATTRIBUTES, 2))

# A plain change moves 2% of the picture by an eighth of the way from black to white.
CLEAR_STEP = 32
CLEAR_PIXELS = 600
GREY, MARK, OUTLINE = (160, 160, 160), (28, 28, 28), (53, 38, 43)


def changed(look, **values):
    return tuple(values.get(attribute, value) for attribute, value in zip(ATTRIBUTES, look, strict=True))


def random_look(rng, hidden=()):
    return tuple(None if attribute in hidden else rng.randrange(3) for attribute in ATTRIBUTES)


def clearly_changed(first, second):
    """Count the pixels that differ clearly in greyscale."""
    difference = ImageChops.difference(first.convert("L"), second.convert("L"))
    return sum(difference.histogram()[CLEAR_STEP:])


def footprint(look, attribute):
    """Mark the pixels that depend on an attribute's value."""
    pictures = np.stack([draw(changed(look, **{attribute: value}), HEIGHT) for value in range(3)])
    return (pictures != pictures[0]).any(axis=(0, 3))


@pytest.mark.parametrize("hidden", HIDDEN_PAIRS, ids="-".join)
def test_a_hidden_value_changes_no_pixel(hidden):
    rng = random.Random(str(hidden))
    roles = tuple(rng.sample(ATTRIBUTES, len(ATTRIBUTES)))
    values = {role: tuple(rng.sample(range(3), 3)) for role in roles}
    item = [rng.choice(LETTERS) for _ in roles]
    masked = "".join(HIDDEN if role in hidden else letter for role, letter in zip(roles, item, strict=True))
    shown, covered = set(), set()
    for shifts in product(range(3), repeat=2):
        # Nine animals that differ only in the two attributes.
        shift = dict(zip(hidden, shifts, strict=True))
        assignment = Assignment(
            roles, tuple(tuple((value + shift.get(role, 0)) % 3 for value in values[role]) for role in roles)
        )
        shown.add(draw(assignment.look("".join(item)), HEIGHT).tobytes())
        covered.add(draw(assignment.look(masked), HEIGHT).tobytes())
    assert len(shown) == 9
    assert len(covered) == 1
    assert not shown & covered


@pytest.mark.parametrize("hidden", HIDDEN_PAIRS, ids="-".join)
def test_a_visible_value_plainly_changes_the_picture_in_greyscale(hidden):
    rng = random.Random(str(hidden))
    for look in [random_look(rng, hidden) for _ in range(6)]:
        for attribute in (attribute for attribute in ATTRIBUTES if attribute not in hidden):
            pictures = [draw(changed(look, **{attribute: value}), HEIGHT) for value in range(3)]
            for first, second in combinations(pictures, 2):
                assert clearly_changed(first, second) >= CLEAR_PIXELS, (look, attribute)


@pytest.mark.parametrize("attribute", ATTRIBUTES)
def test_no_other_part_moves_or_changes_colour_with_an_attribute(attribute):
    """Otherwise a participant could learn to read a hidden attribute from the parts around it."""
    owner = "body" if attribute == "texture" else attribute
    rng = random.Random(attribute)
    for look in [random_look(rng) for _ in range(10)]:
        others = {
            tuple(
                layer for layer in drawing._layers(changed(look, **{attribute: value})) if layer[0] != owner
            )
            for value in (0, 1, 2, None)
        }
        assert len(others) == 1


def test_the_texture_of_a_hidden_body_is_a_filled_rectangle():
    """So its edge cannot suggest one of the bodies."""
    for head, tail, legs in product((0, 1, 2, None), repeat=3):
        pixels = footprint(changed(PLAIN, body=None, head=head, tail=tail, legs=legs), "texture")
        assert pixels.sum() > 0.95 * pixels.any(axis=0).sum() * pixels.any(axis=1).sum()


def area_of(picture, colour):
    return int((np.asarray(picture) == colour).all(axis=2).sum())


@pytest.mark.parametrize("hidden", HIDDEN_PAIRS, ids="-".join)
def test_each_mask_is_the_same_grey_and_shows_a_whole_question_mark(hidden):
    rng = random.Random(str(hidden))
    marks = sum({"time": 4, "habitat": 2}.get(attribute, 1) for attribute in hidden)
    one_mark = area_of(draw(changed(PLAIN, tail=None), 600), MARK)
    assert one_mark > 500
    for look in [random_look(rng, hidden) for _ in range(4)]:
        picture = draw(look, 600)
        assert area_of(picture, MARK) == pytest.approx(marks * one_mark, abs=0.05 * one_mark)
        assert area_of(picture, GREY) > 20_000


def colours_of(attribute, value):
    """Return the colours that fill a part. The body's own is that of its texture."""
    look = changed(PLAIN, **{attribute: value})
    owner = "body" if attribute == "texture" else attribute
    shapes = [shapes for name, shapes in drawing._layers(look) if name == owner][-1]
    layer = drawing._render(shapes, drawing._BOXES[owner], 600)[0]
    pixels = np.asarray(layer)
    # Edges blend two colours, so only a pixel that equals those beside and below it counts.
    corner = pixels[:-1, :-1]
    is_solid = ((corner == pixels[1:, :-1]) & (corner == pixels[:-1, 1:])).all(axis=2) & (
        corner[..., 3] == 255
    )
    colours, counts = np.unique(corner[is_solid][:, :3], axis=0, return_counts=True)
    filled = set(map(tuple, colours[counts > 200].tolist()))
    # Every part has the same outline, which the belly's shadow darkens a little.
    return {colour for colour in filled if dist(colour, OUTLINE) > 15}


def test_no_two_attributes_share_a_colour_and_no_value_has_the_masks():
    palettes = [
        set().union(*(colours_of(attribute, value) for value in range(3)))
        for attribute in ATTRIBUTES
        if attribute != "body"
    ]
    for first, second in combinations([*palettes, {GREY, MARK}], 2):
        assert not first & second


@pytest.mark.parametrize("attribute", ["head", "texture", "tail", "legs"])
def test_a_part_keeps_its_hue_whatever_its_value(attribute):
    """So even colours that a colour-blind person confuses link no value with another."""
    hues = [360 * rgb_to_hsv(*colour)[0] for value in range(3) for colour in colours_of(attribute, value)]
    assert all(abs((first - second + 180) % 360 - 180) < 30 for first, second in combinations(hues, 2))


def test_no_part_is_cut_off_by_its_box():
    for value in (0, 1, 2, None):
        for attribute, shapes in drawing._layers((value,) * len(ATTRIBUTES)):
            box = drawing._BOXES[attribute]
            inked = drawing._render(shapes, (0, 0, 800, 600), 300)[0].getbbox()
            if inked is None:  # a mask has no halo
                continue
            left, top, right, bottom = inked
            if attribute == "habitat":
                assert 2 * top >= box[1]
            elif attribute != "time":
                assert box[0] <= 2 * left < 2 * right <= box[2], (attribute, value)
                assert box[1] <= 2 * top < 2 * bottom <= box[3], (attribute, value)


def test_the_scenery_leaves_no_gap():
    for habitat, time in product(range(3), repeat=2):
        picture = draw(changed(PLAIN, habitat=habitat, time=time), 151)
        assert picture.convert("L").getextrema()[0] > 25


def test_the_cache_holds_every_layer_of_one_height():
    for body, other in product((0, 1, 2, None), repeat=2):
        draw(tuple(body if attribute == "body" else other for attribute in ATTRIBUTES), HEIGHT)
    rendered = drawing._render.cache_info().misses
    rng = random.Random(1)
    for hidden in [(), *HIDDEN_PAIRS] * 10:
        draw(random_look(rng, hidden), HEIGHT)
    assert drawing._render.cache_info().misses == rendered


@pytest.mark.parametrize("height", [1, 149, 700])
def test_a_picture_is_opaque_and_of_the_height_asked_for(height):
    picture = draw(PLAIN, height)
    assert (picture.mode, picture.size) == ("RGB", (round(height * ASPECT), height))


def test_a_picture_is_the_callers_to_change():
    before = draw(PLAIN, HEIGHT).tobytes()
    draw(PLAIN, HEIGHT).paste("red", (0, 0, 200, HEIGHT))
    assert draw(PLAIN, HEIGHT).tobytes() == before


@pytest.mark.parametrize(
    "call",
    [
        lambda: draw((0, 0, 0), HEIGHT),
        lambda: draw(changed(PLAIN, tail=3), HEIGHT),
        lambda: draw(changed(PLAIN, tail=-1), HEIGHT),
        lambda: draw(PLAIN, 0),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(CitywError):
        call()
