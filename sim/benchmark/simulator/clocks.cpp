// Runs the Verilated synthesiser's two clocks, at the times that `add_clock` gives them.
// Both edges are active in its Verilog, so a clock costs one evaluation rather than two.

#include <algorithm>

#include "Vharness.h"

extern "C" __attribute__((visibility("default"))) uint32_t run(uint32_t clocks, int64_t half,
                                                               int64_t dac_half)
{
    VerilatedContext context;
    context.threads(1);
    Vharness top(&context);
    top.clk = top.dac_clk = 0;
    top.eval();
    for (int64_t wait = half, dac_wait = dac_half; top.clocks != clocks; top.eval()) {
        int64_t passed = std::min(wait, dac_wait);
        if (!(wait -= passed))
            top.clk ^= 1, wait = 2 * half;
        if (!(dac_wait -= passed))
            top.dac_clk ^= 1, dac_wait = 2 * dac_half;
    }
    return top.digest;
}
