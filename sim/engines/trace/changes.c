/* Finds the variables that differ from one row to the next. changes.py makes the tables. */

/* 32 bits or fewer of any other variable, from bit `shift` of byte `offset`. Those of variables
   that share bytes follow each other, as a run. */
struct word { uint8_t shift, ends_variable, ends_run; uint32_t offset, mask, variable, last; };

/* For each byte of a run. `others` is a mask of the block's bytes outside it. */
struct run { uint64_t others, first_word; };

/* 64 bytes of a row. Each mask has a bit for each byte. */
struct block {
    uint8_t before[64];
    uint64_t firsts, odds, thirds; /* of plain variables: byte 0, bytes 1 and 3, byte 2 */
    uint64_t in_runs, pending;
    uint64_t is_mixed; /* Not all of its bytes are plain variables. */
    uint64_t padding[2];
    uint64_t masks[64], changes[64]; /* For a plain variable's byte 0: its entry with no value. */
    struct run runs[64];
};

struct finder {
    uint64_t clocks, count, has_begun; /* `count` is of entries */
    struct change *entries;
    uint32_t *ends;
    uint8_t *heads;
    uint64_t head_size;
    struct block *blocks, *blocks_end;
    struct word *words, *words_end;
};

static inline uint32_t read_word(const struct word *word, const uint8_t *row)
{
    uint64_t bytes;
    __builtin_memcpy(&bytes, row + word->offset, 8);
    return bytes >> word->shift & word->mask;
}

/* A bit for each byte of a vector that is as it was before. */
static inline uint64_t update(uint8_t *before, const uint8_t *now)
{
    vector bytes = *(const vector *)now, same = bytes == *(vector *)before;
    *(vector *)before = bytes;
#if defined __AVX2__
    return (uint32_t)__builtin_ia32_pmovmskb256(same);
#elif defined __SSE2__
    return (uint32_t)__builtin_ia32_pmovmskb128(same);
#else
    uint64_t halves[2], bits = 0;
    __builtin_memcpy(halves, &same, 16);
    for (int half = 0; half < 2; half++)
        bits |= (halves[half] & 0x0101010101010101) * 0x0102040810204080 >> 56 << 8 * half;
    return bits;
#endif
}

/* A variable is given whole if any of its words has changed. */
static inline struct change *add_run(struct change *out, struct word *word, const uint8_t *row)
{
    struct change *start = out;
    uint32_t differs = 0;
    do {
        uint32_t value = read_word(word, row);
        *out++ = (struct change){value, word->variable};
        differs |= value ^ word->last;
        word->last = value;
        if (word->ends_variable) {
            out = start += (out - start) & -(ptrdiff_t)(differs != 0);
            differs = 0;
        }
    } while (!word++->ends_run);
    return out;
}

/* In the first row of all, everything has changed. */
static void begin(struct finder *finder, const uint8_t *row)
{
    for (struct word *word = finder->words; word < finder->words_end; word++)
        word->last = ~read_word(word, row);
    for (struct block *block = finder->blocks; block < finder->blocks_end; block++)
        for (int at = 0; at < 64; at++)
            block->before[at] = ~*row++;
    finder->has_begun = 1;
}

/* Takes the row of the next clock. */
void find_changes(struct finder *finder, const uint8_t *row)
{
    if (__builtin_expect(!finder->has_begun, 0))
        begin(finder, row);
    struct change *out = finder->entries + finder->count;
    struct block *block = finder->blocks, *const end = finder->blocks_end, *first_pending = end;
    for (const uint8_t *now = row; block < end; block++, now += 64) {
        uint64_t same = 0;
#pragma GCC unroll 4
        for (size_t at = 0; at < 64; at += sizeof(vector))
            same |= update(block->before + at, now + at) << at;
        uint64_t changed = ~same;
        if (block->is_mixed) {
            if (changed & block->in_runs) {
                block->pending = changed & block->in_runs;
                first_pending = block < first_pending ? block : first_pending;
            }
            changed |= (changed & block->odds) >> 1;
            changed |= (changed & block->thirds) >> 2;
            changed &= block->firsts;
        }
        for (; changed; changed &= changed - 1) {
            size_t at = __builtin_ctzll(changed);
            uint64_t bytes;
            __builtin_memcpy(&bytes, now + at, 8);
            bytes = bytes & block->masks[at] | block->changes[at];
            __builtin_memcpy(out++, &bytes, 8);
        }
    }
    for (block = first_pending; block < end; block++)
        while (block->pending) {
            const struct run *run = block->runs + __builtin_ctzll(block->pending);
            out = add_run(out, finder->words + run->first_word, row);
            block->pending &= run->others;
        }
    *out++ = (struct change){0, END_OF_CLOCK};

    uint8_t *head = finder->heads + finder->clocks * finder->head_size;
    for (size_t at = 0, size = finder->head_size; at < size; at += 32)
        __builtin_memcpy(head + at, row + at, 32);
    finder->ends[finder->clocks++] = finder->count = out - finder->entries;
}

void find_in_rows(struct finder *finder, const uint8_t *row, size_t count, size_t stride)
{
    for (; count--; row += stride)
        find_changes(finder, row);
}
