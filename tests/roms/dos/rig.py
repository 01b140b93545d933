"""Calls D: through CIO, and looks at its disks with the host's file system."""

from colorclock.sim.machines.xl import disk
from colorclock.sim.machines.xl.filesystem import FileSystem
from tests.roms.os.rig import CLOSE, EOL, GET, GET_RECORD, PUT, Rig

READ, DIRECTORY, WRITE, APPEND, UPDATE = 4, 6, 8, 9, 12
RENAME, DELETE, LOCK, UNLOCK, POINT, NOTE, LOAD = 32, 33, 35, 36, 37, 38, 40
FORMAT_SINGLE, FORMAT = 253, 254


class DosRig(Rig):
    def __init__(self, **options):
        super().__init__(**options)
        self["SDMCTL"] = 0  # no picture, for speed

    def xio(self, command, name, channel=5, aux1=0):
        return self.cio(channel, command, name + EOL, aux=(aux1, 0)).status

    def close(self, channel=1):
        return self.cio(channel, CLOSE).status

    def save(self, name, data, mode=WRITE):
        assert self.open(1, name, mode) == 1
        for start in range(0, len(data), 0x4000):
            assert self.cio(1, PUT, data[start : start + 0x4000]).status == 1
        assert self.close() == 1

    def load(self, name):
        assert self.open(1, name, READ) == 1
        status, data = self.cio(1, GET, length=0x8000)
        assert status == 136
        return data[: self.word("ICBLL+16")]

    def listing(self, pattern=b"D:*.*", mode=DIRECTORY):
        assert self.open(2, pattern, mode) == 1
        lines = []
        while (result := self.cio(2, GET_RECORD, length=40)).status != 136:
            assert result.status == 1
            lines.append(result.data.removesuffix(EOL).decode())
        return lines

    def note(self):
        assert self.cio(1, NOTE).status == 1
        return self.word("ICAX3+16"), self["ICAX5+16"]

    def point(self, sector, byte):
        self["ICAX3+16"] = sector.to_bytes(2, "little") + bytes([byte])
        return self.cio(1, POINT).status

    @property
    def written(self):
        """Each disk that has changed, by the name of its copy."""
        media = self.xl._harness.driver.written_media()
        return {name: FileSystem(disk.parse(image)) for name, image in media.items()}


def contents(system):
    return {entry.name: system.read(entry) for entry in system.files}
