/* A list of changes, which changes.c makes and the writers read. See changes.py. */

#include <stddef.h>
#include <stdint.h>

/* A variable of over 32 bits has an entry for each word, the highest first. */
struct change { uint32_t variable, value; };

/* In place of a variable, this begins each clock. */
#define CLOCK 0xFFFFFFFF

/* A text from the host: `size` bytes from `start` in the words. `clock` counts from the first. */
struct note { uint32_t clock, variable, start, size; };

/* The values that have names, in order, and those names in the words. */
struct state { uint32_t value, start, size; };

struct variable { uint32_t width, first_state, state_count; };

/* How far a writer has got. It moves all but `end` on, by whole clocks. */
struct cursor {
    const struct change *change, *end;
    const struct note *note;
    uint64_t clock, time, period;
    const struct variable *variables;
    const struct state *states;
    const char *words;
};

/* Nothing, if the value has no name. */
static inline const struct state *state_of(const struct cursor *at, const struct variable *v,
                                           uint32_t value)
{
    const struct state *state = at->states + v->first_state;
    for (size_t count = v->state_count; count > 1; count -= count / 2)
        if (state[count / 2].value <= value)
            state += count / 2;
    return state->value == value ? state : 0;
}

/* These two may write up to 20 bytes past their text. */

static inline char *put_decimal(char *text, uint64_t value)
{
    char digits[40], *first = digits + 20;
    do
        *--first = '0' + value % 10;
    while (value /= 10);
    __builtin_memcpy(text, first, 20);
    return text + (digits + 20 - first);
}

/* The low `count` bits, eight at a time: the product moves each bit into a byte of its own. */
static inline char *put_binary(char *text, uint32_t value, int count)
{
    value <<= 32 - count;
    for (int done = 0; done < count; done += 8, value <<= 8) {
        uint64_t eight = (value >> 24) * 0x8040201008040201 >> 7 & 0x0101010101010101;
        eight |= 0x3030303030303030;
        __builtin_memcpy(text + done, &eight, 8);
    }
    return text + count;
}
