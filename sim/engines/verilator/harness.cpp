// The loop over clocks around a Verilated `harness`, with the same contract as the native model's.

#include <cstring>
#include <vector>

#include "Vharness.h"
#include "Vharness__Syms.h"
#include "verilated_syms.h"

// The benchmark builds models with Verilator's own tracing.
#if VM_TRACE_FST
#include "verilated_fst_c.h"
using Dumper = VerilatedFstC;
#elif VM_TRACE
#include "verilated_vcd_c.h"
using Dumper = VerilatedVcdC;
#endif

namespace {

struct Copy { const uint8_t *from; size_t to; };

struct Model {
    VerilatedContext context;
    Vharness *top;
    std::vector<Copy> copies[9];  // What makes a row, by size in bytes.
#if VM_TRACE
    Dumper *dumper = nullptr;
    uint64_t time, period;
#endif
};

inline bool step(Model *model, uint32_t *sample)
{
#if VM_TRACE
    model->dumper->dump(model->time += model->period);
#endif
    Vharness *top = model->top;
    bool stop = top->stop;
    if (sample)
        *sample = top->sample;
    top->clk = !top->clk;  // Both edges are active.
    top->eval();
    return stop;
}

template <size_t size> void gather(const Model *model, uint8_t *__restrict row)
{
    for (const Copy &copy : model->copies[size])
        std::memcpy(row + copy.to, copy.from, size);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

Model *create()
{
    Model *model = new Model;
    model->context.threads(1);
#if VM_TRACE
    model->context.traceEverOn(true);
#endif
    model->top = new Vharness(&model->context, "TOP");
    model->top->clk = 0;
    model->top->eval();
    return model;
}

void destroy(Model *model)
{
    Verilated::threadContextp(&model->context);
    delete model->top;
    delete model;
}

void *find(Model *model, const char *scope_name, const char *name)
{
    const VerilatedScope *scope = model->context.scopeFind(scope_name);
    const VerilatedVar *variable = scope ? scope->varFind(name) : nullptr;
    return variable ? variable->datap() : nullptr;
}

// Call this after changing a variable. Verilator works out all the logic only when it starts, so
// it is made to start again, which loses nothing as no register has an initial value.
void settle(Model *model)
{
    model->top->rootp->vlSymsp->__Vm_didInit = false;
    model->top->eval();
}

#if VM_TRACE
void open_dump(Model *model, const char *path, uint64_t period)
{
    model->dumper = new Dumper;
    model->time = 0, model->period = period;
    model->top->trace(model->dumper, 99);
    model->dumper->open(path);
}

void close_dump(Model *model)
{
    model->dumper->close();
    delete model->dumper;
}
#endif

void add_to_row(Model *model, const uint8_t *from, size_t to, size_t size)
{
    for (size_t done = 0, piece = size > 8 ? 4 : size; done < size; done += piece)
        model->copies[piece].push_back({from + done, to + done});
}

// Returns the number of clocks run, negated if `stop` ended them.
int64_t run(Model *model, int64_t clocks, uint32_t *samples)
{
    for (int64_t done = 0; done < clocks; done++)
        if (step(model, samples ? samples + done : nullptr))
            return -(done + 1);
    return clocks;
}

// Like `run`, and fills a row before each clock.
int64_t run_observed(Model *model, int64_t clocks, uint32_t *samples, uint8_t *row, size_t size)
{
    for (int64_t done = 0; done < clocks; done++, row += size) {
        gather<1>(model, row);
        gather<2>(model, row);
        gather<4>(model, row);
        gather<8>(model, row);
        if (run(model, 1, samples ? samples + done : nullptr) < 0)
            return -(done + 1);
    }
    return clocks;
}
}
#pragma GCC visibility pop
