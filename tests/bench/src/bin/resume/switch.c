/* The bodies of bodies.rs as C coroutines: a switch over the line at which each one left off. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BEGIN(frame) switch ((frame)->line) { case 0:
#define YIELD(frame) do { (frame)->line = __LINE__; return false; case __LINE__:; } while (0)
#define END } return true

typedef struct { int line; uint64_t limit, step, sum; } Count;
typedef struct { Count count; uint8_t bytes[4096]; } Large;
typedef struct { int lines[4]; Count count; } Nested;

static bool count(void *frame) {
    Count *self = frame;
    BEGIN(self);
    for (self->step = 0; self->step < self->limit; self->step++) {
        self->sum += self->step;
        YIELD(self);
    }
    END;
}

static bool large(void *frame) {
    uint8_t *bytes = ((Large *)frame)->bytes;
    Count *self = frame;
    BEGIN(self);
    for (self->step = 0; self->step < self->limit; self->step++) {
        bytes[self->step % 4096] ^= 1;
        self->sum += self->step;
        YIELD(self);
    }
    END;
}

#define LEVEL(name, depth, child) \
    static bool name(void *frame) { \
        Nested *self = frame; \
        switch (self->lines[depth]) { \
        case 0: self->lines[depth] = __LINE__; __attribute__((fallthrough)); \
        case __LINE__: if (!child) return false; \
            self->count.sum++; \
        } \
        return true; \
    }

LEVEL(under_one, 0, count(&self->count))
LEVEL(under_two, 1, under_one(self))
LEVEL(under_three, 2, under_two(self))
LEVEL(under_four, 3, under_three(self))

/* The volatile pointer keeps the call indirect, as it is in a scheduler. callgrind.rs leaves
   this loop out, by its name. */
__attribute__((noinline)) static void harness_finish(bool (*volatile resume)(void *), void *frame) {
    while (!resume(frame)) {}
}

uint64_t switch_count(uint64_t limit) {
    Count frame = {.limit = limit};
    harness_finish(count, &frame);
    return frame.sum;
}

uint64_t switch_large(uint64_t limit) {
    Large frame = {.count.limit = limit};
    harness_finish(large, &frame);
    for (size_t at = 0; at < sizeof frame.bytes; at++) frame.count.sum += frame.bytes[at];
    return frame.count.sum;
}

uint64_t switch_nested(uint64_t limit) {
    Nested frame = {.count.limit = limit};
    harness_finish(under_four, &frame);
    return frame.count.sum;
}
