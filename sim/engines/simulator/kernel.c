/* The part of a simulation that is the same for every design: its clocks, its delta cycles, and
   the watches that wake Python. kernel.py mirrors the structs, and puts the enums and the
   interpreter in front of this text. */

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
    word time_step, deltas;
    word has_odd_clock; /* It toggles a signal that the model did not take for a clock. */
    word *log, *before; /* See changes.py. */
    uint8_t *shown;
    word logged, log_size, state_size;
};

word evaluate(struct kernel *k, struct routine *routine, word node)
{
    struct machine m = {k->state, routine->code, ++routine->stamp, 0};
    return value(&m, node);
}

static inline void run_routine(struct kernel *k, struct routine *routine)
{
    if (routine->compiled)
        routine->compiled(k->state, routine->own);
    else
        k->fuel -= interpret(k->state, routine);
}

/* Python may have changed any word, so the delta cycle's code must forget what it has kept. */
static inline void forget(struct routine *routine)
{
    if (routine->own)
        *routine->own = -1;
}

void execute(struct kernel *k, struct routine *routine)
{
    forget(routine);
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
    forget(k->delta);
    return run_deltas(k, 0);
}

/* Does the same after each edge of a clock that comes before `limit`. */
int run(struct kernel *k)
{
    int status = SETTLED;
    forget(k->delta);
    while (status == SETTLED) {
        int64_t next = k->limit;
        for (struct clock *clock = k->clocks; clock < k->clocks_end; clock++)
            next = clock->at < next ? clock->at : next;
        if (next == k->limit)
            break;
        for (struct clock *clock = k->clocks; clock < k->clocks_end; clock++)
            if (clock->at == next)
                k->state[clock->index] ^= 1, clock->at += clock->half_period;
        if (k->has_odd_clock)
            forget(k->delta);
        k->now = next;
        k->time_step++;
        k->state[UNSETTLED] = 1;
        status = k->log && record(k) ? FULL : run_deltas(k, 1);
    }
    return status;
}
