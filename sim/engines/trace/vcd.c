/* Turns changes into the text of a VCD file. vcd.py makes the tables. */

/* A value as it is written. Each kind of narrow variable has a table of all of its own. */
struct value { char text[15]; uint8_t size; };

/* How a variable's line is made: its table, if it has one, and then its code and a newline. */
struct line { const struct value *values; char ending[7]; uint8_t size; };

/* The digits of a time above its last eight, which seldom change. */
struct stamp { uint64_t high, size; char text[24]; };

/* A number below 10^8 as eight digits, by halving it into lanes of 4, 2 and 1. */
static inline uint64_t eight_digits(uint64_t value)
{
    uint64_t fours = value / 10000 | value % 10000 << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x0000007F0000007F;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000F;
    return tens | (twos - 10 * tens) << 8 | 0x3030303030303030;
}

static inline char *put_edge(char *text, struct stamp *stamp, uint64_t time, char level)
{
    uint64_t high = time / 100000000, low = eight_digits(time % 100000000);
    *text++ = '#';
    if (!high) {
        text = put_decimal(text, time);
    } else {
        if (high != stamp->high)
            stamp->size = put_decimal(stamp->text, stamp->high = high) - stamp->text;
        __builtin_memcpy(text, stamp->text, 16);
        __builtin_memcpy(text += stamp->size, &low, 8);
        text += 8;
    }
    __builtin_memcpy(text, (char[]){'\n', level, '!', '\n'}, 4);
    return text + 4;
}

static inline char *put_text(char *text, const struct cursor *at, const struct text *words)
{
    *text++ = 's';
    for (uint32_t done = 0; done < words->size; done += 16)
        __builtin_memcpy(text + done, at->words + words->start + done, 16);
    return text + words->size;
}

static inline char *put_ending(char *text, const struct line *line)
{
    size_t size = line->size;
    __builtin_memcpy(text, line->ending, 8);
    return text + size;
}

/* Takes as many entries as the variable has words. */
static inline char *put_value(char *text, const struct cursor *at, const struct change **next)
{
    const struct change *change = *next;
    const struct variable *v = at->variables + change->variable;
    const struct change *last = change + (v->width - 1) / 32;
    *next = last + 1;
    if (v->state_count) {
        const struct state *state = state_of(at, v, change->value);
        if (state)
            return put_text(text, at, &state->name);
        *text++ = 's';
        return put_decimal(text, change->value);
    }
    *text++ = 'b';
    while (change < last && !change->value)
        change++;
    text = put_binary(text, change->value, 32 - __builtin_clz(change->value | 1));
    while (change < last)
        text = put_binary(text, (++change)->value, 32);
    return text;
}

/* Adds to the `used` bytes of a buffer, up to the end of the clock that takes them to `enough`, and
   returns their number. Before `lines` is one with no table, for END_OF_CLOCK. */
size_t format_changes(struct cursor *at, const struct line *lines, char *buffer, size_t used,
                      size_t enough)
{
    struct stamp stamp = {0};
    char *text = buffer + used;
    const struct change *change = at->change;
    for (; change < at->end && text < buffer + enough; change++) {
        text = put_edge(text, &stamp, at->time, '1');
        for (const struct text *words; (words = next_note(at));)
            for (size_t name = 0; name < at->names; name++, words++)
                if (show(at, name, words))
                    text = put_ending(put_text(text, at, words), lines + at->first_name + name);
        for (;;) {
            const struct line *line;
            for (; (line = lines + (int32_t)change->variable)->values; change++) {
                const struct value *value = line->values + change->value;
                size_t size = value->size;
                __builtin_memcpy(text, value, sizeof *value);
                text = put_ending(text + size, line);
            }
            if (change->variable == END_OF_CLOCK)
                break;
            text = put_ending(put_value(text, at, &change), line);
        }
        text = put_edge(text, &stamp, at->time + at->period / 2, '0');
        at->clock++, at->time += at->period;
    }
    at->change = change;
    return text - buffer;
}
