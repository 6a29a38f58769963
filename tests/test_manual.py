"""The manual's links and pictures lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("hardware/*.md")])


def anchors_in(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_in(page):
    for link in re.findall(r"]\((?!https?:)([^)]+)\)", page.read_text()):
        path, _, anchor = link.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_has_its_file_and_its_heading(page):
    links = links_in(page)
    assert [(to, anchor) for to, anchor in links if not to.exists() or (anchor and anchor not in anchors_in(to))] == []


def test_every_page_and_picture_is_linked_to():
    linked = {to for page in PAGES for to, _ in links_in(page) if to != page}
    assert {path for path in ROOT.glob("docs/**/*") if path.is_file()} - linked == set()
