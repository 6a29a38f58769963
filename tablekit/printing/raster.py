"""A card as pixels. They come from a PDF, so that what is simulated is what is printed."""

import threading

import pypdfium2
from PIL import Image

from tablekit.engine.game import Print
from tablekit.printing.pdf import pages_pdf
from tablekit.ui.drawing import Group
from tablekit.ui.language import Language

MM_PER_INCH = 25.4
# PDFium is not thread-safe, and fills rectangles to whole pixels: small pictures are drawn large, then reduced.
_PDFIUM = threading.Lock()
_FINEST_DPI = 600


def picture_of(card: Print, dpi: float, language: Language, finest_dpi: float = _FINEST_DPI) -> Image.Image:
    """Upright, cut to size, in RGB."""
    size = (round(card.width_mm * dpi / MM_PER_INCH), round(card.height_mm * dpi / MM_PER_INCH))
    with _PDFIUM:
        page = (Group(card.art(), card.width_mm / 2, card.height_mm / 2),)
        pdf = pypdfium2.PdfDocument(pages_pdf(card.id, (card.width_mm, card.height_mm), [page], language))
        try:
            drawn: Image.Image = pdf[0].render(scale=max(dpi, finest_dpi) / 72).to_pil().convert("RGB")
        finally:
            pdf.close()
    return drawn.resize(size, Image.Resampling.BOX)
