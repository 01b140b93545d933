/* A list of changes, which changes.c makes and the writers read. See changes.py. */

#include <stddef.h>
#include <stdint.h>

#ifdef __AVX2__
typedef char vector __attribute__((vector_size(32), aligned(1), may_alias));
#else
typedef char vector __attribute__((vector_size(16), aligned(1), may_alias));
#endif

/* A variable of over 32 bits has an entry for each word, the highest first. */
struct change { uint32_t value, variable; };

/* In place of a variable, this ends each clock. */
#define END_OF_CLOCK 0xFFFFFFFF

/* A note from the host. `clock` counts from the first of a stretch. */
struct note { uint32_t clock; int32_t number; };

/* `size` bytes from `start` in the words. */
struct text { uint32_t start, size; };

/* The values that have names, in order, and those names in the words. */
struct state { uint32_t value; struct text name; };

struct variable { uint32_t width, first_state, state_count; };

/* How far a writer has got. It moves `change`, `note`, `clock` and `time` on, by whole clocks. */
struct cursor {
    const struct change *change, *end;
    const struct note *note, *notes_end;
    uint64_t clock, time, period;
    const struct variable *variables;
    const struct state *states;
    const char *words;
    uint64_t first_name, names; /* The variables of notes. */
    const struct text *texts;   /* For each of those, by a note's number plus 1. */
    uint32_t *shown;            /* The start of the text that each has. */
};

/* The texts of this clock's next note, or nothing. */
static inline const struct text *next_note(struct cursor *at)
{
    if (at->note == at->notes_end || at->note->clock != at->clock)
        return 0;
    return at->texts + (at->note++->number + 1) * at->names;
}

/* Gives a note's variable a text, and says whether that changes it. */
static inline int show(const struct cursor *at, size_t name, const struct text *text)
{
    int is_new = at->shown[name] != text->start;
    at->shown[name] = text->start;
    return is_new;
}

/* Nothing, if the value has no name. */
static inline const struct state *state_of(const struct cursor *at, const struct variable *v,
                                           uint32_t value)
{
    const struct state *state = at->states + v->first_state;
    if (value < v->state_count && state[value].value == value) /* They mostly count from 0. */
        return state + value;
    for (size_t count = v->state_count; count > 1; count -= count / 2)
        if (state[count / 2].value <= value)
            state += count / 2;
    return state->value == value ? state : 0;
}

/* These two may write up to 32 bytes past their text. */

static inline char *put_decimal(char *text, uint64_t value)
{
    char digits[40], *first = digits + 20;
    do
        *--first = '0' + value % 10;
    while (value /= 10);
    __builtin_memcpy(text, first, 20);
    return text + (digits + 20 - first);
}

/* The low `count` bits. A loop over just those would cost more, in branches. */
static inline char *put_binary(char *text, uint32_t value, int count)
{
    value <<= 32 - count;
#ifdef __AVX2__
    /* Each byte of the value goes to eight of the text, which each keep one bit of it. */
    typedef uint64_t words __attribute__((vector_size(32)));
    typedef uint32_t halves __attribute__((vector_size(32)));
    const uint64_t ones = 0x0101010101010101;
    const vector from = (vector)(words){3 * ones, 2 * ones, ones, 0};
    const vector bits = (vector)((words){0} + 0x0102040810204080);
    vector bytes = __builtin_ia32_pshufb256((vector)((halves){0} + value), from);
    *(vector *)text = '0' - (vector)((bytes & bits) == bits);
#else
    /* The product moves each bit into a byte of its own. */
#pragma GCC unroll 4
    for (int done = 0; done < 32; done += 8, value <<= 8) {
        uint64_t eight = (value >> 24) * 0x8040201008040201 >> 7 & 0x0101010101010101;
        eight |= 0x3030303030303030;
        __builtin_memcpy(text + done, &eight, 8);
    }
#endif
    return text + count;
}
