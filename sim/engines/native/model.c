/* The fixed part of a model. generate.py declares the structs and fills in the capitals. */

typedef int observer(const struct registers *, const struct state *, uint8_t *row);

/* Returns the number of clocks run, negated if `stop` ended them. An observer fills a row before
   each clock, and may end the run there, once there has been a clock. */
int64_t run(struct state *restrict s, int64_t clocks, uint32_t *restrict samples,
            observer *observe, uint8_t *rows, int64_t row_size)
{
    /* A copy on the stack would save a pointer, but ran up to 1.8 times slower on an AMD EPYC, where
       loads of the compiler's own variables seem to wait for stores 1K above them. */
    struct registers *const r = &s->registers;
    int64_t done = 0;
    uint32_t sample, stop = 0;
    SETUP;
    for (; done < clocks && !stop; done++) {
        if (__builtin_expect(observe != 0, 0) && observe(r, s, rows + done * row_size) && done)
            break;
        CLOCK;
        if (samples)
            samples[done] = sample;
        /* Moving the registers to variables would only shuffle them about the stack. */
        __asm__ volatile("" : "+m"(*r));
    }
    return stop ? -done : done;
}

/* Fills the outputs' slots of a row. Hosts read these often, and may need no other signal. */
void observe_ports(const struct registers *r, const struct state *s, uint8_t *restrict row)
OBSERVE;
