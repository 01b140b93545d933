/* Turns changes into the text of a VCD file. */

/* A change as it is written. A narrow variable has a table of these, by value. One that does not
   fit has no size. */
struct line { char text[15]; uint8_t size; };

/* In place of a table's address. */
enum { NO_TABLE, ONE_WORD };

/* What follows a value: the variable's code, and a newline. */
struct ending { char text[7]; uint8_t size; };

/* A time in decimal. `low` has its last eight digits, one in each byte, with the last lowest. */
struct stamp { uint64_t low, size; char high[24]; };

enum { LOW_DIGITS = 100000000 };
#define EACH_BYTE 0x0101010101010101

static uint64_t low_digits(uint64_t time)
{
    uint64_t digits = 0;
    for (int at = 0; at < 64; at += 8, time /= 10)
        digits |= time % 10 << at;
    return digits;
}

/* Writes a time in full, and makes it the stamp. One with no high digits has no size. */
static __attribute__((noinline)) char *put_time(char *text, struct stamp *stamp, uint64_t time)
{
    stamp->low = low_digits(time);
    stamp->size = time < LOW_DIGITS ? 0 : put_decimal(stamp->high, time / LOW_DIGITS) - stamp->high;
    return put_decimal(text, time);
}

/* `step` is the `low_digits` of the time since the stamp. With 246 more, a digit carries at 10. */
static inline char *put_edge(char *text, struct stamp *stamp, uint64_t time, uint64_t step,
                             char level)
{
    uint64_t sum;
    *text++ = '#';
    if (__builtin_add_overflow(stamp->low + 246 * EACH_BYTE, step, &sum) || !stamp->size) {
        text = put_time(text, stamp, time);
    } else {
        stamp->low = sum - (sum >> 7 & EACH_BYTE) * 246;
        uint64_t digits = __builtin_bswap64(stamp->low) | '0' * EACH_BYTE, size = stamp->size;
        __builtin_memcpy(text, stamp->high, 16);
        __builtin_memcpy(text + size, &digits, 8);
        text += size + 8;
    }
    __builtin_memcpy(text, (char[]){'\n', level, '!', '\n'}, 4);
    return text + 4;
}

/* One that is too long for the low digits makes them overflow. */
static uint64_t step_for(uint64_t time)
{
    return time < LOW_DIGITS ? low_digits(time) : -1;
}

static inline char *put_text(char *text, const struct cursor *at, const struct text *words)
{
    *text++ = 's';
    for (uint32_t done = 0; done < words->size; done += 16)
        __builtin_memcpy(text + done, at->words + words->start + done, 16);
    return text + words->size;
}

static inline char *put_ending(char *text, const struct ending *ending)
{
    size_t size = ending->size;
    __builtin_memcpy(text, ending, sizeof *ending);
    return text + size;
}

static inline char *put_word(char *text, uint32_t value)
{
    *text = 'b';
    return put_binary(text + 1, value, 32 - __builtin_clz(value | 1));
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
    if (v->width == 1)
        return put_binary(text, change->value, 1);
    while (change < last && !change->value)
        change++;
    text = put_word(text, change->value);
    while (change < last)
        text = put_binary(text, (++change)->value, 32);
    return text;
}

/* Fills in `tables`, and room for the `lines` of every variable of up to `narrow` bits.
   `text` is for a line of any length. */
void tabulate(const struct cursor *at, uintptr_t *tables, const struct ending *endings, char *text,
              struct line *lines, size_t narrow)
{
    *tables++ = NO_TABLE; /* for END_OF_CLOCK */
    for (uint32_t n = 0; n < at->first_name; n++) {
        const struct variable *v = at->variables + n;
        tables[n] = v->state_count || v->width > 32 ? NO_TABLE : ONE_WORD;
        if (!v->width || v->width > narrow)
            continue;
        tables[n] = (uintptr_t)lines;
        for (struct change each = {0, n}; !(each.value >> v->width); each.value++, lines++) {
            const struct change *next = &each;
            size_t size = put_ending(put_value(text, at, &next), endings + n) - text;
            __builtin_memcpy(lines, text, sizeof *lines);
            lines->size = size <= sizeof lines->text ? size : 0;
        }
    }
}

/* Returns its size, or 0 if the change has none. */
static inline size_t find_line(const struct line **line, const uintptr_t *tables,
                               const struct change *change)
{
    uintptr_t table = tables[(int32_t)change->variable];
    if (table <= ONE_WORD)
        return 0;
    *line = (const struct line *)table + change->value;
    return (*line)->size;
}

/* Stops after the clock that takes the text past `enough` bytes, and returns their number. */
size_t format_changes(struct cursor *at, const uintptr_t *tables, const struct ending *endings,
                      char *start, size_t enough)
{
    const uint64_t high = at->period / 2, rise = step_for(at->period - high), fall = step_for(high);
    struct stamp stamp = {0};
    tables++;
    char *text = start;
    const struct change *change = at->change;
    for (; change < at->end && text < start + enough; change++) {
        text = put_edge(text, &stamp, at->time, rise, '1');
        for (const struct text *words; (words = next_note(at));)
            for (size_t name = 0; name < at->names; name++, words++)
                if (show(at, name, words))
                    text = put_ending(put_text(text, at, words), endings + at->first_name + name);
        for (;;) {
            /* Each line is found before the last is stored, so that it need not wait. */
            const struct line *line, *next = 0;
            size_t size = find_line(&line, tables, change);
            while (size) {
                size_t next_size = find_line(&next, tables, ++change);
                __builtin_memcpy(text, line, sizeof *line);
                text += size, line = next, size = next_size;
            }
            for (; tables[(int32_t)change->variable] == ONE_WORD; change++) {
                const struct ending *ending = endings + change->variable;
                text = put_ending(put_word(text, change->value), ending);
            }
            if (change->variable == END_OF_CLOCK)
                break;
            if (!find_line(&line, tables, change)) {
                const struct change *after = change;
                text = put_ending(put_value(text, at, &after), endings + change->variable);
                change = after;
            }
        }
        text = put_edge(text, &stamp, at->time + high, fall, '0');
        at->clock++, at->time += at->period;
    }
    at->change = change;
    return text - start;
}
