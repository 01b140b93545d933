/* Turns changes into the text of a VCD file. vcd.py makes the tables. */

/* What follows a value: the variable's code, and a newline. */
struct ending { uint64_t text, size; };

/* The line for one of a variable's first 256 values, kept from when it was first needed. */
struct line { char text[15]; uint8_t size; };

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

static inline char *put_text(char *text, const char *words, uint32_t size)
{
    *text++ = 's';
    for (uint32_t done = 0; done < size; done += 16)
        __builtin_memcpy(text + done, words + done, 16);
    return text + size;
}

static inline char *put_ending(char *text, const struct ending *ending)
{
    __builtin_memcpy(text, &ending->text, 8);
    return text + ending->size;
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
            return put_text(text, at->words + state->start, state->size);
        *text++ = 's';
        return put_decimal(text, change->value);
    }
    if (v->width > 1)
        *text++ = 'b';
    while (change < last && !change->value)
        change++;
    text = put_binary(text, change->value, 32 - __builtin_clz(change->value | 1));
    while (change < last)
        text = put_binary(text, (++change)->value, 32);
    return text;
}

/* Stops after the clock that takes the text past `enough` bytes, and returns their number. */
size_t format_changes(struct cursor *cursor, const struct ending *endings,
                      struct line (*lines)[256], char *start, size_t enough)
{
    struct cursor at = *cursor;
    struct stamp stamp = {0};
    char *text = start;
    const struct change *change = at.change;
    for (; change < at.end && text < start + enough; at.clock++, at.time += at.period) {
        text = put_edge(text, &stamp, at.time, '1');
        for (; at.note->clock == at.clock; at.note++) {
            text = put_text(text, at.words + at.note->start, at.note->size);
            text = put_ending(text, endings + at.note->variable);
        }
        for (change++; change < at.end && change->variable != CLOCK;) {
            uint32_t variable = change->variable, value = change->value;
            struct line *line = lines[variable] + (value & 255);
            if (value < 256 && line->size) {
                __builtin_memcpy(text, line, sizeof *line);
                text += line->size;
                change++;
                continue;
            }
            char *first = text;
            text = put_ending(put_value(text, &at, &change), endings + variable);
            if (value < 256 && at.variables[variable].width <= 32 && text - first < sizeof *line) {
                __builtin_memcpy(line, first, sizeof line->text);
                line->size = text - first;
            }
        }
        text = put_edge(text, &stamp, at.time + at.period / 2, '0');
    }
    at.change = change;
    *cursor = at;
    return text - start;
}
