/* Carries out the code of bytecode.py on a state of words. interpreter.py mirrors the structs, and
   puts the enums in front of this text. */

#include <stdint.h>

typedef uint64_t word;

struct sampler { word *table, *indices, rows, columns, seen, random; };

struct routine {
    void (*compiled)(word *state, word *own);
    word *own; /* The variables of the compiled code, of which the first is `changed`. */
    struct sampler *sampler;
    word *code, start, work, stamp;
};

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

/* Each state has the same chance of ending up in the table. */
static void sample(struct sampler *s, const word *state)
{
    s->random = s->random * 6364136223846793005u + 1442695040888963407u;
    word row = s->seen < s->rows ? s->seen : (s->random >> 16) % (s->seen + 1);
    s->seen++;
    for (word column = 0; row < s->rows && column < s->columns; column++)
        s->table[row * s->columns + column] = state[s->indices[column]];
}

/* All that is to be stored is worked out first, from the state as it was. Returns the work. */
static word interpret(word *state, struct routine *routine)
{
    struct machine m = {state, routine->code, ++routine->stamp, 0};
    struct store *first, **last = &first;
    if (routine->sampler)
        sample(routine->sampler, state);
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
        state[first->index] = (state[first->index] & ~first->mask) | first->bits;
    routine->work += m.work;
    return m.work;
}

void repeat(word *state, struct routine *routine, word count)
{
    while (count--)
        interpret(state, routine);
}
