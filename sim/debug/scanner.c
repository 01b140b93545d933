/* Finds the instructions in columns of the CPU's pins, as `Reader.find` does in instructions.py. */

#include <stddef.h>
#include <stdint.h>

enum { PHI2, ADDR, RW, DATA, SYNC, RDY, HALT_N, PENDING, REGISTER, MEMORY, ROW, PIN_COUNT };
enum { JSR = 0x20, JSR_HIGH_BYTE = 5, VECTOR_CYCLE = 5 };

struct key { uint16_t address; uint8_t memory, length; uint32_t code, reached, row; };
struct found { uint32_t row, number; };

struct scanner {
    uint64_t key_count, hashed; /* The second is how many of the keys are in the slots. */
    struct key *keys;
    uint32_t *slots; /* A hash table of the keys' numbers, plus 1. */
    uint64_t slot_mask;
    uint32_t *ends, *cycles; /* Room for a number for each row, and one more. */
    struct found *found;
    const uint8_t *lengths; /* by opcode */
    uint64_t steps, stride;
    struct { const uint8_t *first; uint64_t mask; } pins[PIN_COUNT];
};

static inline uint32_t pin(const struct scanner *s, int which, size_t row)
{
    uint32_t bytes;
    __builtin_memcpy(&bytes, s->pins[which].first + row * s->stride, 4);
    return bytes & s->pins[which].mask;
}

/* The slot that has a key's number, or else the empty one that it belongs in. */
static inline uint32_t *slot_of(const struct scanner *s, const struct key *key)
{
    uint64_t words[2];
    __builtin_memcpy(words, key, sizeof words);
    for (uint64_t at = (words[0] * 0x9E3779B97F4A7C15 + words[1]) * 0xD6E8FEB86659FD93 >> 32;; at++) {
        uint32_t *slot = s->slots + (at & s->slot_mask);
        if (!*slot || !__builtin_memcmp(s->keys + *slot - 1, key, sizeof *key))
            return slot;
    }
}

/* `ends` has the last rows of an instruction's `own` cycles, and of any later: `known` in all. */
static inline struct key key_of(const struct scanner *s, const uint32_t *ends, size_t own,
                                size_t known)
{
#define DURING(cycle, which) pin(s, which, ends[(cycle) < known ? (cycle) : known - 1])
    uint32_t opcode = pin(s, DATA, *ends), high_byte = opcode == JSR ? JSR_HIGH_BYTE : 2;
    uint32_t read = high_byte < known ? 3 : known < 2 ? known : 2;
    uint32_t length = s->lengths[opcode] < read ? s->lengths[opcode] : read;
    uint32_t code = opcode | DURING(1, DATA) << 8 | DURING(high_byte, DATA) << 16;
    code &= (1 << 8 * length) - 1;
    if (pin(s, PENDING, *ends))
        length = 0, code = DURING(VECTOR_CYCLE, ADDR);
    return (struct key){pin(s, ADDR, *ends), pin(s, MEMORY, *ends), length, code,
                        DURING(own - 1, REGISTER), pin(s, ROW, *ends)};
}

/* Returns how many it found. There must be room for a new key for each row. */
size_t scan(struct scanner *scanner, size_t rows)
{
    struct scanner s = *scanner;
    for (; s.hashed < s.key_count; s.hashed++)
        *slot_of(&s, s.keys + s.hashed) = s.hashed + 1;

    size_t used = 0, fetches = 0;
    for (size_t row = 0; row < rows; row++)
        if (pin(&s, PHI2, row)) {
            uint32_t is_used = pin(&s, HALT_N, row) & (pin(&s, RDY, row) | !pin(&s, RW, row));
            s.ends[used] = row, s.cycles[fetches] = used;
            used += is_used, fetches += is_used & pin(&s, SYNC, row);
        }
    s.cycles[fetches] = used;

    for (size_t n = 0; n < fetches; n++) {
        size_t cycle = s.cycles[n], after = s.ends[cycle] + 1;
        struct key key = key_of(&s, s.ends + cycle, s.cycles[n + 1] - cycle, used - cycle);
        uint32_t *slot = slot_of(&s, &key);
        if (!*slot)
            s.keys[s.key_count] = key, *slot = ++s.key_count;
        s.found[n] = (struct found){after < s.steps ? 0 : after - s.steps, *slot - 1};
    }
    scanner->key_count = scanner->hashed = s.key_count;
    return fetches;
}
