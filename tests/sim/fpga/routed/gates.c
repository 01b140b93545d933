// Runs a netlist of look-up tables, flip-flops and memory ports. Only what has changed is evaluated.
// gates.py fills these structures.

#include <stdint.h>

enum { PIXEL = 1, MACHINE = 2, SERIAL = 4, WIDEST = 36 };

typedef struct { uint64_t table; int32_t index, out; } Lut;  // in order of depth
typedef struct { int32_t lut, bit; } Load;
typedef struct { int32_t d, q; } Flop;
typedef struct { int32_t clock, enable, first, last; } Group;  // of flip-flops
typedef struct {
    int32_t clock, enable, read, reset, write_through, address_bits, width;
    int32_t places;  // from here, `places` has the index in `bits` of each bit of each word
    int32_t address[14], write[WIDEST], in[WIDEST], out[WIDEST];
} Port;

typedef struct {
    uint8_t *levels, *bits;
    Lut *luts;
    uint64_t *dirty;
    int32_t *first_load, *places, *watched, *flips;
    Load *loads;
    Flop *flops;
    Group *groups;
    Port *ports;
    int32_t dirty_words, group_count, port_count, watched_count;
} Netlist;

void flip(Netlist *n, int net) {
    n->levels[net] ^= 1;
    for (Load *l = n->loads + n->first_load[net]; l < n->loads + n->first_load[net + 1]; l++) {
        n->luts[l->lut].index ^= l->bit;
        n->dirty[l->lut / 64] |= 1ull << l->lut % 64;
    }
}

static void settle(Netlist *n) {
    for (int word = 0; word < n->dirty_words; word++)
        while (n->dirty[word]) {
            Lut *lut = n->luts + 64 * word + __builtin_ctzll(n->dirty[word]);
            n->dirty[word] &= n->dirty[word] - 1;
            if ((lut->table >> lut->index & 1) != n->levels[lut->out]) flip(n, lut->out);
        }
}

static int32_t *access(Netlist *n, Port *port, int32_t *flips) {
    uint8_t *level = n->levels;
    int word = 0;
    for (int i = 0; i < port->address_bits; i++) word |= level[port->address[i]] << i;
    for (int i = 0; i < port->width; i++) {
        uint8_t *bit = n->bits + n->places[port->places + word * port->width + i], old = *bit;
        if (level[port->write[i]]) *bit = level[port->in[i]];
        uint8_t out = level[port->reset] ? 0 : port->write_through ? *bit : old;
        if ((level[port->read] || level[port->reset]) && out != level[port->out[i]])
            *flips++ = port->out[i];
    }
    return flips;
}

static void edge(Netlist *n, int clocks) {
    uint8_t *level = n->levels;
    int32_t *flips = n->flips;
    for (Group *g = n->groups; g < n->groups + n->group_count; g++)
        if (g->clock & clocks && level[g->enable])
            for (Flop *f = n->flops + g->first; f < n->flops + g->last; f++) {
                *flips = f->q;
                flips += level[f->d] != level[f->q];
            }
    for (Port *p = n->ports; p < n->ports + n->port_count; p++)
        if (p->clock & clocks && level[p->enable]) flips = access(n, p, flips);
    while (flips > n->flips) flip(n, *--flips);
    settle(n);
}

// For each pixel clock: note the watched nets, and give the edges that `clocks` has for it.
void run(Netlist *n, const uint8_t *clocks, uint64_t *samples, int count) {
    settle(n);
    for (int t = 0; t < count; t++) {
        samples[t] = 0;
        for (int i = 0; i < n->watched_count; i++)
            samples[t] |= (uint64_t)n->levels[n->watched[i]] << i;
        edge(n, clocks[t]);
        for (int i = 0; i < 4 && clocks[t] & SERIAL; i++) edge(n, SERIAL);
    }
}
