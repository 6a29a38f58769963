"""The glyphs of open typefaces, which npm fetches from Fontsource's packages."""

import io
import re
import subprocess
import tarfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

DIGIT_PX = 64
# None of these can be taken for a digit.
LETTERS = "AEFHJKMNPQRTUVWXYacdefhkmnprstuvwxy?!+&#%*:"
_FILE = re.compile(r"-latin-(300|400|700|900)-normal\.woff$|-latin-700-italic\.woff$")


def font_files(names, folder):
    """For each family, the bytes of its Latin files."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        pattern = f"fontsource-{name}-[0-9].[0-9]*.tgz"
        if not any(folder.glob(pattern)):
            subprocess.run(["npm", "pack", "--silent", f"@fontsource/{name}"], cwd=folder, check=True)
        with tarfile.open(max(folder.glob(pattern))) as package:
            yield [package.extractfile(member).read() for member in package if _FILE.search(member.name)]


def glyphs_of(data):
    """Each glyph as a mask, with how far its middle lies below the digits' own."""
    top, bottom = ImageFont.truetype(io.BytesIO(data), 100).getbbox("8")[1::2]
    font, glyphs = ImageFont.truetype(io.BytesIO(data), round(100 * DIGIT_PX / (bottom - top))), {}
    middle = sum(font.getbbox("8")[1::2]) / 2 + 100
    for letter in "0123456789" + LETTERS:
        ImageDraw.Draw(sheet := Image.new("L", (400, 400))).text((100, 100), letter, 255, font)
        box = sheet.getbbox() or (0, 0, 1, 1)
        glyphs[letter] = np.asarray(sheet.crop(box)), (box[1] + box[3]) / 2 - middle
    return glyphs


def training_families(folder):
    names = Path(__file__).with_suffix(".txt").read_text().split()
    return [[*map(glyphs_of, files)] for files in font_files(names, folder) if files]
