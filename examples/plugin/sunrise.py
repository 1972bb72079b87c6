"""Draw a sun that rises over the sea, with Pillow."""

from PIL import Image, ImageDraw

SUN_RADIUS = 90
SEA_HEIGHT = 140


def draw_sunrise(image):
    pen, horizon = ImageDraw.Draw(image), image.height - SEA_HEIGHT
    pen.circle((image.width / 2, horizon), SUN_RADIUS, fill="orange")
    pen.rectangle((0, horizon, image.width, image.height), fill="steelblue")


image = Image.new("RGB", (640, 400), "white")
draw_sunrise(image)
image.save("sunrise.png")
