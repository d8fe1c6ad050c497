"""Snakes' colours in pictures and terminals, whose background they were not chosen for."""

from colorsys import hls_to_rgb, rgb_to_hls

_DARKEST, _LIGHTEST = 0.45, 0.72
"""The range of luma, from 0 to 1, that can be seen both on black and on white."""


def legible(color: str) -> str:
    """Return a `#rrggbb` colour, made lighter or darker if it could vanish. It keeps its hue."""
    red, green, blue = (byte / 255 for byte in bytes.fromhex(color[1:]))
    hue, lightness, saturation = rgb_to_hls(red, green, blue)
    while not _DARKEST <= (luma := 0.3 * red + 0.59 * green + 0.11 * blue) <= _LIGHTEST:
        lightness += 0.02 if luma < _DARKEST else -0.02
        red, green, blue = hls_to_rgb(hue, lightness, saturation)
    return "#" + bytes(round(255 * each) for each in (red, green, blue)).hex()
