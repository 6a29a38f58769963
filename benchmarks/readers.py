"""This kit and its peers, each as a function from grey pixels to (card id, centre of its code)."""

import cv2
import numpy as np
import zxingcpp
from pyzbar import pyzbar

from tablekit.geometry import Point
from tablekit.vision.codes.reader import CardReader
from testbed.stills import SPECS

_ID_OF = {spec.code_text: key for key, spec in SPECS.items()}
_READER = CardReader(list(SPECS.values()))


def _known(readings):
    return [(_ID_OF[text], Point(*np.mean(corners, axis=0))) for text, corners in readings if text in _ID_OF]


def kit(grey):
    return [(seen.spec.id, seen.code_centre) for seen in _READER.read(grey).sightings]


def zxing(grey):
    found = zxingcpp.read_barcodes(grey, formats=zxingcpp.BarcodeFormat.QRCode)
    ends = ((code.text, code.position.top_left, code.position.bottom_right) for code in found)
    return _known((text, [(first.x, first.y), (last.x, last.y)]) for text, first, last in ends)


def zbar(grey):
    found = pyzbar.decode(grey, symbols=[pyzbar.ZBarSymbol.QRCODE])
    return _known((code.data.decode("latin-1"), code.polygon) for code in found)


def opencv(grey):
    ok, texts, corners, _ = cv2.QRCodeDetectorAruco().detectAndDecodeMulti(grey)
    return _known(zip(texts, corners, strict=True)) if ok else []


READERS = {"tablekit": kit, "zxing-cpp": zxing, "pyzbar": zbar, "OpenCV": opencv}
