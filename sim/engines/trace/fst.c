/* Hands changes to libfst, whose functions fst.py passes in. */

struct library {
    void *file;
    void (*time)(void *file, uint64_t time);
    void (*bits)(void *file, uint32_t handle, const void *digits);
    void (*text)(void *file, uint32_t handle, const void *text, uint32_t size);
};

/* The clock has handle 1. `digits` has room for the widest. */
size_t emit_changes(struct cursor *at, const struct library *fst, const uint32_t *handles,
                    char *digits)
{
    const struct change *change = at->change;
    for (uint64_t time = at->time; change < at->end; change++, at->clock++, time += at->period) {
        fst->time(fst->file, time);
        fst->bits(fst->file, 1, "1");
        for (const struct text *text; (text = next_note(at));)
            for (size_t name = 0; name < at->names; name++, text++)
                if (show(at, name, text))
                    fst->text(fst->file, handles[at->first_name + name], at->words + text->start,
                              text->size);
        for (; change->variable != END_OF_CLOCK; change++) {
            const struct variable *v = at->variables + change->variable;
            uint32_t handle = handles[change->variable];
            const struct state *state = v->state_count ? state_of(at, v, change->value) : 0;
            if (state) {
                fst->text(fst->file, handle, at->words + state->name.start, state->name.size);
            } else if (v->state_count) {
                fst->text(fst->file, handle, digits, put_decimal(digits, change->value) - digits);
            } else {
                char *end = put_binary(digits, change->value, (v->width - 1) % 32 + 1);
                while (end < digits + v->width)
                    end = put_binary(end, (++change)->value, 32);
                fst->bits(fst->file, handle, digits);
            }
        }
        fst->time(fst->file, time + at->period / 2);
        fst->bits(fst->file, 1, "0");
    }
    return at->clock;
}
