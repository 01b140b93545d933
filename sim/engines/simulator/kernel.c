/* The part of a simulation that is the same for every design: its clocks, its delta cycles, the
   watches that wake Python, and an interpreter. kernel.py mirrors the structs, and puts the enums
   in front of this text. */

#include <stdint.h>

typedef uint64_t word;

struct routine {
    void (*compiled)(word *state);
    word *code, start, work;
};

struct clock {
    int64_t at, half_period;
    word index;
};

struct watch {
    struct watch *next;
    word index, rising, falling, last;
    word hit; /* A flag for Python, which clears it. */
    /* Up to `skip` edges pass unreported, while the word `reset` and `until` both give 0. */
    word skip, reset, skipped_in;
    struct routine *until, *delta; /* The condition is good only beside that delta cycle. */
};

struct kernel {
    word *state;
    struct routine *delta;
    struct clock *clocks, *clocks_end;
    struct watch *watches;
    int64_t now, limit, fuel;
    word time_step, deltas, stamp;
    word *log, *before; /* See changes.py. */
    uint8_t *shown;
    word logged, log_size, state_size;
};

/* The interpreter. bytecode.py describes the code. */

struct node { word stamp, value, op, mask, args[]; };
struct machine { const word *state; word *code, stamp, work; };

static word work_out(struct machine *, struct node *);

static inline word value(struct machine *m, word at)
{
    struct node *node = (struct node *)(m->code + at);
    return node->stamp >= m->stamp ? node->value : work_out(m, node);
}

static inline int holds(const word *set, word member)
{
    return set[member / 64] >> member % 64 & 1;
}

static word work_out(struct machine *m, struct node *node)
{
    const word *arg = node->args;
    word a = node->op == READ ? m->state[arg[0]] : value(m, arg[0]), b;
    switch (node->op) {
    case LOAD: a = m->state[arg[1] + a]; break;
    case BITS: a >>= arg[1]; break;
    case JOIN:
        for (a <<= arg[1], arg += 2; *arg != END; arg += 2)
            a |= value(m, arg[0]) << arg[1];
        break;
    case SELECT:
        for (arg++; !holds(arg + 1, a); arg += 1 + SET_WORDS) {}
        a = value(m, *arg);
        break;
    case AND: a = a ? a & value(m, arg[1]) : 0; break;
    case OR: a |= value(m, arg[1]); break;
    case XOR: a ^= value(m, arg[1]); break;
    case ADD: a += value(m, arg[1]); break;
    case SUB: a -= value(m, arg[1]); break;
    case MUL: a *= value(m, arg[1]); break;
    case SHL: b = value(m, arg[1]), a = b < 64 ? a << b : 0; break;
    case SHR: b = value(m, arg[1]), a = b < 64 ? a >> b : 0; break;
    case DIV: b = value(m, arg[1]), a = b ? a / b : 0; break;
    case MOD: b = value(m, arg[1]), a = b ? a % b : 0; break;
    case EQ: a = a == value(m, arg[1]); break;
    case LT: a = a < value(m, arg[1]); break;
    case PARITY: a = __builtin_parityll(a); break;
    }
    m->work++;
    node->stamp = m->stamp;
    return node->value = a & node->mask;
}

struct guard { word kind, test, otherwise, set[SET_WORDS]; };
struct store { word kind, base, address, value, mask; word index, bits; struct store *next; };

/* All that is to be stored is worked out first, from the state as it was. */
static void interpret(struct kernel *k, struct routine *routine)
{
    struct machine m = {k->state, routine->code, ++k->stamp, 0};
    struct store *first, **last = &first;
    for (word *at = m.code + routine->start; *at != END; m.work++) {
        if (*at == GUARD) {
            struct guard *guard = (struct guard *)at;
            at = holds(guard->set, value(&m, guard->test)) ? (word *)(guard + 1)
                                                           : at + guard->otherwise;
        } else {
            struct store *store = *last = (struct store *)at;
            store->index = store->base + value(&m, store->address);
            store->bits = value(&m, store->value);
            last = &store->next;
            at += STORE_WORDS;
        }
    }
    for (*last = 0; first; first = first->next)
        k->state[first->index] = (k->state[first->index] & ~first->mask) | first->bits;
    routine->work += m.work;
    k->fuel -= m.work;
}

word evaluate(struct kernel *k, struct routine *routine, word node)
{
    struct machine m = {k->state, routine->code, ++k->stamp, 0};
    return value(&m, node);
}

static inline void run_routine(struct kernel *k, struct routine *routine)
{
    if (routine->compiled)
        routine->compiled(k->state);
    else
        interpret(k, routine);
}

void execute(struct kernel *k, struct routine *routine)
{
    run_routine(k, routine);
}

/* Traces */

enum { BLOCK = 32 };

/* Logs what a delta cycle changed, and tells whether the log is full. So that delta cycles are
   counted as Amaranth counts them, another is due only if a signal or a memory has changed. */
int record(struct kernel *k)
{
    const word *state = k->state;
    word *first = k->log + k->logged, *at = first + 2, *before = k->before;
    for (word start = 0, end; start < k->state_size; start = end) {
        word differences = 0;
        end = start + BLOCK < k->state_size ? start + BLOCK : k->state_size;
        for (word index = start; index < end; index++)
            differences |= state[index] ^ before[index];
        for (word index = start; differences && index < end; index++) {
            if (state[index] != before[index] && k->shown[index])
                *at++ = index, *at++ = state[index];
            before[index] = state[index];
        }
    }
    first[0] = k->now;
    first[1] = k->state[UNSETTLED] = (at - first - 2) / 2;
    k->logged = at - k->log;
    return k->logged > k->log_size;
}

/* Time */

static inline int may_skip(struct kernel *k, struct watch *watch)
{
    if (!watch->skip || watch->skipped_in == k->time_step || k->state[watch->reset])
        return 0;
    if (!watch->until)
        return 1;
    if (watch->delta != k->delta)
        return 0;
    run_routine(k, watch->until);
    return !k->state[RESULT];
}

static inline int check_watches(struct kernel *k, int skipping)
{
    int woken = 0;
    for (struct watch *watch = k->watches; watch; watch = watch->next) {
        word now = k->state[watch->index], changed = now ^ watch->last;
        watch->last = now;
        if (!(changed & ((now & watch->rising) | (~now & watch->falling))))
            continue;
        if (skipping && may_skip(k, watch))
            watch->skip--, watch->skipped_in = k->time_step;
        else
            watch->hit = woken = 1;
    }
    return woken;
}

static inline int run_deltas(struct kernel *k, int skipping)
{
    for (;;) {
        if (check_watches(k, skipping) || k->state[REPORTS])
            return WOKEN;
        if (!k->state[UNSETTLED])
            break;
        if (++k->deltas > MAX_DELTAS)
            return ENDLESS;
        k->fuel -= FUEL_PER_DELTA;
        run_routine(k, k->delta);
        /* If there are reports, Python logs the delta cycle, unless one of them ends the run. */
        if (k->log && !k->state[REPORTS] && record(k))
            return FULL;
    }
    k->deltas = 0;
    return k->fuel < 0 ? SPENT : SETTLED;
}

/* Runs delta cycles until nothing changes, or until Python is needed. */
int settle(struct kernel *k)
{
    return run_deltas(k, 0);
}

/* Does the same after each edge of a clock that comes before `limit`. */
int run(struct kernel *k)
{
    int status = SETTLED;
    while (status == SETTLED) {
        int64_t next = k->limit;
        for (struct clock *clock = k->clocks; clock < k->clocks_end; clock++)
            next = clock->at < next ? clock->at : next;
        if (next == k->limit)
            break;
        for (struct clock *clock = k->clocks; clock < k->clocks_end; clock++)
            if (clock->at == next)
                k->state[clock->index] ^= 1, clock->at += clock->half_period;
        k->now = next;
        k->time_step++;
        k->state[UNSETTLED] = 1;
        status = k->log && record(k) ? FULL : run_deltas(k, 1);
    }
    return status;
}
