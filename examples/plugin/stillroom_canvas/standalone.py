"""Opening and saving a canvas. The worker imports this, and a rebuild script holds a copy."""

import contextlib
import shutil

from PIL import Image


def load(file):
    return Image.open(file).convert("RGB") if file else Image.new("RGB", (640, 400), "white")


def applying(image, parameters):
    return contextlib.nullcontext()


def save(image, file):
    image.save(file, "PNG")


def deliver(file, result):
    shutil.copyfile(file, result)
