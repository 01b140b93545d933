import pytest
from amaranth import Module
from amaranth.sim import Simulator

from colorclock.sim.fpga import catalog, design
from colorclock.sim.loading import programs
from colorclock.sim.loading.programs import Options


@pytest.mark.filterwarnings("ignore::amaranth.hdl.UnusedElaboratable")
@pytest.mark.parametrize(("stereo", "level"), [(False, 75), (True, 73)])
def test_a_board_mixes_the_two_channels(stereo, level):
    loaded = design.load(programs.find("basic"), Options(stereo=stereo))
    wrapper, heard = loaded.wrapper(catalog.find("ulx3s-45f")), []

    async def testbench(ctx):
        ctx.set(wrapper.machine.audio, 75)
        ctx.set(wrapper.machine.audio_right, 71)
        heard.append(ctx.get(wrapper.audio))

    simulator = Simulator(Module())
    simulator.add_testbench(testbench)
    simulator.run()
    assert heard == [level]
