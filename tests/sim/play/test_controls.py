from colorclock.sim.machines.vcs.spec import VCS
from colorclock.sim.machines.xl.spec import XL
from tests.needs import package

pygame = package("pygame")
HostControls = package("colorclock.sim.play.controls").HostControls


def send(controls, kind, key, unicode="", mod=0):
    controls.handle(pygame.event.Event(kind, key=key, unicode=unicode, mod=mod))


def tap(controls, *key):
    send(controls, pygame.KEYDOWN, *key)
    send(controls, pygame.KEYUP, *key)


def frames(controls, count):
    return ["+".join(sorted(controls.next_frame())) for _ in range(count)]


def test_a_tap_between_two_frames_is_not_lost():
    controls = HostControls(VCS.controls, VCS.host_keys)
    tap(controls, pygame.K_UP)
    send(controls, pygame.KEYDOWN, pygame.K_SPACE, " ")
    assert frames(controls, 3) == ["fire+up", "fire+up", "fire"]


def test_a_switch_stays_until_its_key_is_pressed_again():
    controls = HostControls(VCS.controls, VCS.host_keys)
    tap(controls, pygame.K_F3)
    assert frames(controls, 3) == ["bw"] * 3
    tap(controls, pygame.K_F3)
    assert frames(controls, 1) == [""]


def test_fast_typing_reaches_the_atari_one_key_at_a_time():
    controls = HostControls(XL.controls, XL.host_keys)
    tap(controls, pygame.K_8, "*", pygame.KMOD_LSHIFT)  # the Atari's * is not shifted
    tap(controls, pygame.K_QUOTE, '"', pygame.KMOD_LSHIFT)
    assert frames(controls, 7) == ["", *["key_asterisk"] * 2, "", *["key_2+shift"] * 2, ""]


def test_control_and_an_arrow_move_the_cursor_and_not_the_stick():
    controls = HostControls(XL.controls, XL.host_keys)
    tap(controls, pygame.K_UP, "", pygame.KMOD_LCTRL)
    assert frames(controls, 2) == ["", "control+key_minus"]


class Pad:
    def __init__(self, hat, axes, buttons):
        self.get_hat, self.get_axis = lambda _: hat, axes.__getitem__
        self.get_button = buttons.__contains__

    def get_instance_id(self):
        return id(self)

    def get_numhats(self):
        return 1

    def get_numaxes(self):
        return 2

    def get_numbuttons(self):
        return 10


def test_two_gamepads_are_the_two_sticks(monkeypatch):
    pads = [Pad((-1, 1), (0.1, 0.0), {7}), Pad((0, 0), (0.9, 0.8), {0})]
    monkeypatch.setattr(pygame.joystick, "Joystick", pads.__getitem__)
    controls = HostControls(VCS.controls, VCS.host_keys)
    for index in 0, 1:
        controls.handle(pygame.event.Event(pygame.JOYDEVICEADDED, device_index=index))
    assert controls.next_frame() == {"left", "up", "reset", "p1right", "p1down", "p1fire"}
