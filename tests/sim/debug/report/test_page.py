"""The report, in a real browser."""

import random
import re
from pathlib import Path

import pytest

from colorclock.sim import boot
from tests.needs import package, program

playwright = package("playwright.sync_api")
expect = playwright.expect

TILE = "pixel=72,88"  # a digit of THREE·S


def words(text):
    return " ".join(text.split())


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a file. Afterwards there must have been no error, and no request for anything else."""
    context = browser.new_context(viewport={"width": 1400, "height": 900}, offline=True)
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", faults.append)
    page.on("request", lambda request: ".html" in request.url or faults.append(request.url))

    def visit(path, place=""):
        page.goto(f"{Path(path).absolute().as_uri()}#{place}")
        expect(page.locator("#place")).to_contain_text("Line")
        return page

    yield visit
    context.close()
    assert not faults


def reported(machine, folder):
    path = folder / "frame.html"
    machine.report(path)
    return machine, path


@pytest.fixture(scope="module")
def threes(tmp_path_factory):
    vcs = boot("threes")
    vcs.run(frames=30)
    vcs.press("reset", frames=3)
    vcs.run_until(frame=70)
    return reported(vcs, tmp_path_factory.mktemp("threes"))


@pytest.fixture(scope="module")
def maxtermind(tmp_path_factory):
    xl = boot("maxtermind")
    xl.run(frames=60)
    return reported(xl, tmp_path_factory.mktemp("maxtermind"))


def current(page, panel):
    return page.locator(f"#{panel} [aria-current] td").all_inner_texts()


def signal(page, name):
    return page.locator(f"#signals tr:has(th:text-is('{name}')) td").inner_text()


@pytest.mark.parametrize("game", ["threes", pytest.param("maxtermind", marks=pytest.mark.slow)])
def test_a_pixel_has_the_cause_that_explain_gives(game, request, visit):
    machine, path = request.getfixturevalue(game)
    assert path.stat().st_size < 2 << 20
    pixels, choose = machine.frame.pixels, random.Random(1)
    places = [(0, 0)]
    for color in set(pixels.ravel().tolist()):
        places += choose.choices(list(zip(*(pixels == color).nonzero()[::-1], strict=True)), k=2)
    for x, y in places:
        page = visit(path, f"pixel={x},{y}")
        expect(page.locator("#explanation")).to_contain_text(f"Pixel {x},{y} of")
        shown = page.locator("#explanation").inner_text()
        assert words(shown) == words(str(machine.explain(int(x), int(y))))


def test_a_click_on_a_pixel_moves_every_panel_to_its_clock(threes, visit):
    vcs, path = threes
    page = visit(path, "blanking")
    box = page.locator("#raster").bounding_box()
    page.mouse.click(box["x"] + box["width"] * 140.5 / 228, box["y"] + box["height"] * 88.5 / 262)
    expect(page.locator("#explanation")).to_contain_text("Pixel 72,88 of frame 70")

    running = [each for each in vcs.instructions() if (each.line, each.clock) <= (88, 140)][-1]
    assert current(page, "log")[:4] == [
        *map(str, (running.line, running.clock)),
        f"{running.address:04X}",
        running.text,
    ]
    assert page.locator("#file").inner_text() == running.source
    assert running.text.split()[0].lower() in current(page, "source")[1]
    assert signal(page, "program.instruction") == running.text
    assert signal(page, "tia.winner") == vcs.explain(72, 88).winner
    assert page.locator("#registers dd").nth(3).inner_text() == f"{running.s:02X}"


def test_a_click_on_an_instruction_a_write_or_the_waveform_moves_the_beam(threes, visit):
    vcs, path = threes
    page = visit(path, TILE)
    place = page.locator("#place")

    write = vcs.explain(72, 88).writes["GRP1"]
    page.locator("#explanation button", has_text="STA GRP1").click()
    expect(place).to_contain_text(f"Line {write.line}, clock {write.clock},")

    row = page.locator("#instructions [aria-current] + tr")
    line, clock = map(int, row.locator("td").all_inner_texts()[:2])
    row.click()
    (run,) = (each for each in vcs.instructions() if (each.line, each.clock) == (line, clock))
    expect(place).to_have_text(f"Line {line}, clock {clock}, cycle {run.cycle}")

    page.keyboard.type("[[[[")  # the whole line
    width = page.locator("#traces").bounding_box()["width"]
    page.locator("#traces").click(position={"x": width * 100.5 / 228, "y": 30})
    expect(place).to_contain_text(f"Line {line}, clock 100,")


def test_keys_step_and_the_address_keeps_the_place(threes, visit):
    vcs, path = threes
    page = visit(path, TILE)
    after = [each for each in vcs.instructions() if (each.line, each.clock) > (89, 141)]
    for key, line, clock in [
        ("ArrowRight", 88, 141),
        ("ArrowDown", 89, 141),
        ("n", after[0].line, after[0].clock),
        ("n", after[1].line, after[1].clock),
        ("p", after[0].line, after[0].clock),
        ("End", 89, 227),
        ("ArrowRight", 90, 0),
    ]:
        page.keyboard.press(key)
        expect(page.locator("#place")).to_contain_text(f"Line {line}, clock {clock},")
    page.keyboard.type("+m")
    expect(page).to_have_url(re.compile("#line=90&clock=0&zoom=2&blanking&beam-map$"))
    page.reload()
    expect(page.locator("#place")).to_contain_text("Line 90, clock 0,")
    expect(page.locator("#legend")).to_contain_text("WSYNC")


def test_a_new_address_wins_over_a_late_write_of_the_old_one(threes, visit):
    page = visit(threes[1], "line=90&clock=0")
    page.evaluate("location.hash = 'line=50&clock=7'; history.replaceState(null, '', '#line=90')")
    expect(page.locator("#place")).to_contain_text("Line 50, clock 7,")
    expect(page).to_have_url(re.compile("#line=50&clock=7"))


def test_it_follows_the_theme_and_fits_a_narrow_window(threes, visit):
    page = visit(threes[1], "line=NaN&clock=-5&zoom=1e9")
    backgrounds = set()
    for scheme in "light", "dark":
        page.emulate_media(color_scheme=scheme)
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.slow
def test_names_and_labels_stay_text(colorclock, cartridge, visit):
    name, label = "<img src=x onerror=alert(1)>$title", "</script><b>bold"
    cartridge.rename(f"{name}.bin")
    Path("labels.sym").write_text(f"{label} f000\n")
    options = "--symbols", "labels.sym", "--dump", "1,2", "--report", "--no-vcd", "--out", "."
    assert colorclock("run", f"{name}.bin", *options).status == 0
    for number in 1, 2:
        page = visit(f"frame_{number}.html", "line=0&clock=9")
        assert page.title() == page.locator("h1").inner_text() == f"{name}, frame {number}"
        assert current(page, "log")[-1].startswith(label)
        assert page.locator("img, b").count() == 0
