"""The drives under the whole machine and its OS."""

from pathlib import Path

import pytest
from vcd.reader import TokenKind, tokenize

from colorclock.roms import assemble
from colorclock.sim import boot
from tests.sim.machines.xl.probe import atr, sectors

SUCCESS = 1


@pytest.fixture(scope="module")
def copier():
    return assemble(Path(__file__).with_name("copy_sector.oph"))


@pytest.fixture
def images(copier, tmp_path):
    """Writes boot.atr and data.xfd. Gives the boot disk before and after it has run."""
    (tmp_path / "data.xfd").write_bytes(b"".join(sectors(1040)))
    disk = [copier.data] + [bytes(128)] * 719
    before = atr(b"".join(disk))
    (tmp_path / "boot.atr").write_bytes(before)
    disk[700 - 1] = sectors(5)[5 - 1]
    return before, atr(b"".join(disk))


def disks_in(folder):
    return {p.name: p.read_bytes() for p in folder.iterdir() if p.suffix in (".atr", ".xfd")}


@pytest.mark.parametrize("tv", ["ntsc", "pal"])
def test_a_write_goes_to_a_copy_in_the_output_folder(colorclock, images, tmp_path, tv):
    originals = disks_in(tmp_path)
    options = ["--disk", "data.xfd", "--basic", "off", "--tv", tv, "--no-vcd", "--out", "out"]
    assert colorclock("run", "boot.atr", *options, "--frames", 90).status == 0
    assert disks_in(tmp_path / "out") == {"boot.atr": images[1]}
    assert disks_in(tmp_path) == originals


def test_an_image_in_the_output_folder_is_not_overwritten(colorclock, images, tmp_path):
    options = ["--disk", "data.xfd", "--basic", "off", "--no-vcd", "--frames", 90]
    assert colorclock("run", "boot.atr", *options, "--out", "out").status == 0
    # The earlier run's copy is this run's image, with other contents than this run will leave.
    (tmp_path / "out/boot.atr").write_bytes(images[0])
    assert colorclock("run", "out/boot.atr", *options, "--out", "out").status == 0
    assert disks_in(tmp_path / "out") == {"boot.atr": images[0], "boot-2.atr": images[1]}


def test_a_snapshot_holds_a_transfer_in_progress_and_the_disks(copier, images, tmp_path):
    machine = boot(tmp_path / "boot.atr", basic="off", disks=[tmp_path / "data.xfd"])
    machine.run_until(label=copier.labels["writing"])
    machine.run(frames=2)
    midway, endings = machine.snapshot(), []
    for _ in range(2):
        machine.restore(midway)
        assert machine._harness.driver.written_media() == {}
        machine.run_until(label=copier.labels["finished"])
        endings.append(machine.cycle)
        assert machine.signal("cpu.y") == SUCCESS
        assert machine._harness.driver.written_media() == {"boot.atr": images[1]}
    assert endings[0] == endings[1]


def test_a_trace_shows_the_protocol_on_the_pins(copier, images, tmp_path):
    machine = boot(tmp_path / "boot.atr", basic="off", disks=[tmp_path / "data.xfd"])
    machine.run_until(label=copier.labels["transfer"])
    with machine.trace(tmp_path / "sio.vcd", ["sio*"]):
        machine.run_until(label=copier.labels["writing"])

    names, edges, now = {}, {}, 0
    with (tmp_path / "sio.vcd").open("rb") as file:
        for token in tokenize(file):
            if token.kind is TokenKind.VAR:
                names[token.var.id_code] = token.var.reference
            elif token.kind is TokenKind.CHANGE_TIME:
                now = token.time_change
            elif token.kind is TokenKind.CHANGE_SCALAR:
                edges.setdefault(names[token.data.id_code], []).append((now, int(token.data.value)))

    def serial_bytes(pin):
        """What a receiver at 19,200 baud makes of a pin."""
        bit, data, idle_from = 1e12 / 19200, [], 0
        for start, level in edges[pin]:
            if not level and start > idle_from:
                times = [start + (n + 1.5) * bit for n in range(8)]
                bits = [[v for at, v in edges[pin] if at <= time][-1] for time in times]
                data.append(sum(value << n for n, value in enumerate(bits)))
                idle_from = start + 9.5 * bit
        return bytes(data)

    assert [level for _, level in edges["sio__command_n"]] == [1, 0, 1]
    assert serial_bytes("sio__data_out") == b"2R\x05\x00\x89"
    assert serial_bytes("sio__data_in")[:-1] == b"AC" + sectors(5)[4]
