/* The fixed part of a model. generate.py declares the structs and fills in the capitals. */

typedef int observer(const struct registers *, const struct state *, uint8_t *row, uint64_t changed);
typedef void callback(void *context, const uint8_t *row);

enum { SPARE_SAMPLES = 256 };

void prepare(void)
{
    static int is_done;
    if (!is_done)
        fill_tables();
    is_done = 1;
}

/* Returns the number of clocks run, negated if `stop` ended them. Before each clock, an observer
   brings a copy of the last row up to date. It may end the run there, once there has been a clock.
   With a `row_size` of 0 there is only one row, and `take` may be told of it each time. */
int64_t run(struct state *restrict s, int64_t clocks, uint32_t *restrict samples,
            observer *observe, uint8_t *rows, int64_t row_size, callback *take, void *context)
{
    /* A copy on the stack would save a pointer, but ran up to 1.8 times slower on an AMD EPYC, where
       loads of the compiler's own variables seem to wait for stores 1K above them. */
    struct registers *const r = &s->registers;
    uint32_t spare[SPARE_SAMPLES];
    uintptr_t end = 1; /* Of the samples that are due. `stop` makes it 0. */
    int64_t done = 0;
    struct {
        MEMBERS;
    } own = {.changed = -1};
    while (done < clocks && end) {
        int64_t count = samples || clocks - done < SPARE_SAMPLES ? clocks - done : SPARE_SAMPLES;
        if (__builtin_expect(observe != 0, 0)) {
            uint8_t *row = rows + done * row_size;
            if (done && row_size)
                __builtin_memcpy(row, row - row_size, row_size);
            if (observe(r, s, row, own.changed) && done)
                break;
            if (take)
                take(context, row);
            count = 1;
        }
        uint32_t *const first = samples ? samples + done : spare, *next = first;
        end = (uintptr_t)(first + count);
        do {
            CLOCK;
            /* Moving these to variables would only shuffle them about the stack. */
            __asm__ volatile("" : "+m"(*r), "+m"(own));
        } while ((uintptr_t)++next < end);
        done += next - first;
    }
    return end ? done : -done;
}

/* Fills the outputs' slots of a row. Hosts read these often, and may need no other signal. */
void observe_ports(const struct registers *r, const struct state *s, uint8_t *restrict row)
OBSERVE;
