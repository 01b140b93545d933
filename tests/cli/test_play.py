import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageGrab

from tests.cli.processes import wait_for
from tests.display import virtual_display
from tests.needs import package, program

PLAY = [sys.executable, "-m", "colorclock.cli", "play"]


class Player:
    def __init__(self, environment, *arguments):
        self.environment = {**environment, "SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": "heard"}
        self.process = subprocess.Popen(
            [*PLAY, *arguments], env=self.environment, stdout=subprocess.PIPE, text=True
        )
        self.window = wait_for(self.find_window)
        self.xdotool("mousemove", "--window", self.window, 480, 360, "windowfocus", self.window)

    def find_window(self):
        """SDL may replace its first window, so only one that has the game's title counts."""
        windows = self.xdotool("search", "--onlyvisible", "--class", ".").split()
        return next((w for w in windows if "colorclock" in self.xdotool("getwindowname", w)), None)

    def xdotool(self, *words):
        command = [program("xdotool"), *map(str, words)]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        return done.stdout.strip()

    def paused_at(self):
        title = self.xdotool("getwindowname", self.window)
        return int(title.split("frame ")[1].split(";")[0]) if "paused" in title else None

    def step(self):
        frame = self.paused_at()
        self.xdotool("key", "F10")
        wait_for(lambda: self.paused_at() == frame + 1)

    def file_from(self, key):
        self.xdotool("key", key)
        return Path(self.process.stdout.readline().split(" in ")[1].strip())

    def seen(self):
        place = self.xdotool("getwindowgeometry", "--shell", self.window)
        x, y, width, height = (int(line.split("=")[1]) for line in place.split()[1:5])
        box = x, y, x + width, y + height
        return np.asarray(ImageGrab.grab(box, xdisplay=self.environment["DISPLAY"]))

    def quit(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.stdout.read()


@pytest.fixture
def play(tmp_path, monkeypatch):
    package("pygame")
    program("xdotool")
    monkeypatch.chdir(tmp_path)
    players = []
    with virtual_display() as environment:
        yield lambda *arguments: players.append(Player(environment, *arguments)) or players[-1]
        for player in players:
            player.process.kill()


def test_a_game_in_a_real_window_replays_to_the_same_frame(play, colorclock, cartridge):
    player = play(cartridge.name, "--record", "game.txt")
    wait_for(lambda: np.fromfile("heard", np.int16).any())
    player.xdotool("key", "F9")
    wait_for(player.paused_at)
    player.xdotool("keydown", "Left")
    player.step()
    player.step()
    last = player.paused_at()

    screenshot = np.asarray(Image.open(player.file_from("F12")))
    assert np.array_equal(player.seen(), screenshot)
    trace = player.file_from("F11").read_bytes()
    player.xdotool("click", 1)  # in the middle of the window
    assert player.process.stdout.readline().startswith(
        f"Pixel 80,138 of frame {last} is colour $88"
    )
    ending = player.quit()
    assert "STX COLUBK" in ending and f"{last} frames recorded" in ending

    assert f"input {last - 2}:left" in Path("game.txt").read_text()
    assert colorclock("run", cartridge, "--inputs", "game.txt", "--out", "again").status == 0
    assert np.load(f"again/ram_{last}.npy")[1] == 0xBF
    assert np.array_equal(np.asarray(Image.open(f"again/frame_{last}.png")), screenshot)
    assert Path("again/trace.vcd").read_bytes() == trace


def test_without_a_display_it_says_so(cartridge):
    package("pygame")
    hidden = "DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    environment["XDG_RUNTIME_DIR"] = str(cartridge.parent)
    if sys.platform != "linux":
        pytest.skip("only on Linux can a display be hidden")
    done = subprocess.run([*PLAY, cartridge], env=environment, capture_output=True, text=True)
    assert done.returncode == 2 and "no display" in done.stderr


def test_a_recording_never_replaces_another_kind_of_file(colorclock, cartridge, stripes):
    package("pygame")
    status, _, err = colorclock("play", cartridge, "--record", cartridge)
    assert status == 2 and "is not a recording" in err
    assert cartridge.read_bytes() == stripes.data
