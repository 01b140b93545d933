/* Finds the variables that differ from one row to the next. changes.py makes the tables. */

/* 32 bits or fewer of a variable, from bit `shift` of byte `offset`. */
struct word { uint16_t shift, is_last; uint32_t offset, mask, variable; };

/* What to do when a byte has changed. `others` clears the bytes that this deals with too. */
struct group { uint64_t others; uint32_t first_word, kind; };

enum { ONE_WORD, FIELDS, WIDE };

static inline uint32_t read_word(const struct word *word, const uint8_t *row)
{
    uint64_t bytes;
    __builtin_memcpy(&bytes, row + word->offset, 8);
    return bytes >> word->shift & word->mask;
}

/* A bit for each of 16 bytes that is the same in both. */
static inline uint64_t same_bytes(const uint8_t *a, const uint8_t *b)
{
    typedef char vector __attribute__((vector_size(16), aligned(1)));
    vector same = *(const vector *)a == *(const vector *)b;
#ifdef __SSE2__
    return __builtin_ia32_pmovmskb128(same);
#else
    uint64_t halves[2], bits = 0;
    __builtin_memcpy(halves, &same, 16);
    for (int half = 0; half < 2; half++)
        bits |= (halves[half] & 0x0101010101010101) * 0x0102040810204080 >> 56 << 8 * half;
    return bits;
#endif
}

/* Variables of any width, each of which is given whole if any of its words has changed. */
static struct change *add_wide(struct change *out, const struct word *word, const uint8_t *row,
                               const uint8_t *before)
{
    do {
        struct change *start = out;
        uint32_t differs = 0;
        do {
            *out = (struct change){word->variable, read_word(word, row)};
            differs |= out++->value ^ read_word(word, before);
        } while (!word++->is_last && word->variable == start->variable);
        out = differs ? out : start;
    } while (!word[-1].is_last);
    return out;
}

/* Returns the number of entries. `before` is the row before the first. */
size_t find_changes(const struct group *groups, const struct word *words, const uint8_t *before,
                    const uint8_t *row, uint64_t count, uint64_t row_size, struct change *start)
{
    struct change *out = start;
    for (; count--; before = row, row += row_size) {
        const struct word *last_wide = 0;
        *out++ = (struct change){CLOCK, 0};
        for (size_t block = 0; block < row_size; block += 64) {
            const uint8_t *a = row + block, *b = before + block;
            uint64_t changed = 0;
            if (block + 64 <= row_size)
                changed = ~(same_bytes(a, b) | same_bytes(a + 16, b + 16) << 16
                            | same_bytes(a + 32, b + 32) << 32 | same_bytes(a + 48, b + 48) << 48);
            else
                for (size_t at = 0; block + at < row_size; at += 16)
                    changed |= (same_bytes(a + at, b + at) ^ 0xFFFF) << at;
            while (changed) {
                const struct group *group = groups + block + __builtin_ctzll(changed);
                const struct word *word = words + group->first_word;
                changed &= group->others;
                if (__builtin_expect(group->kind == ONE_WORD, 1)) {
                    *out++ = (struct change){word->variable, read_word(word, row)};
                } else if (group->kind == FIELDS) {
                    do {
                        *out = (struct change){word->variable, read_word(word, row)};
                        out += out->value != read_word(word, before);
                    } while (!word++->is_last);
                } else if (word != last_wide) {  /* which may span blocks */
                    out = add_wide(out, last_wide = word, row, before);
                }
            }
        }
    }
    return out - start;
}
