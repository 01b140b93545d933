from xml.etree import ElementTree

import pytest

from docs.timing.draw import DIAGRAMS, FOLDER, wave_json


@pytest.mark.parametrize("name", DIAGRAMS)
def test_a_diagram_shows_what_the_gateware_does_today(name):
    drawn_from = ElementTree.parse(FOLDER / f"{name}.svg").findtext("{*}metadata")
    assert drawn_from == wave_json(DIAGRAMS[name]), "run python docs/timing/draw.py"
    pages = (FOLDER.parent / "chips").glob("*.md")
    assert any(f"(../timing/{name}.svg)" in page.read_text("utf-8") for page in pages)
