/* A client that asks a server for an address, and asks again when a timer fires. It is called with one
 * event at a time, and a child reads its packets from a buffer that the caller reuses. The macros' names
 * are those of Adam Dunkels' protothreads. lease.rs is the port. */

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

struct pt { int resume_at; };
enum step { PT_WAITING, PT_YIELDED, PT_EXITED, PT_ENDED };

#define PT_INIT(pt) ((pt)->resume_at = 0)
#define PT_BEGIN(pt) switch ((pt)->resume_at) { case 0:
#define PT_WAIT_UNTIL(pt, condition) \
    while (!(condition)) { (pt)->resume_at = __LINE__; return PT_WAITING; case __LINE__:; }
#define PT_YIELD(pt) do { (pt)->resume_at = __LINE__; return PT_YIELDED; case __LINE__:; } while (0)
#define PT_SPAWN(pt, child, call) do { PT_INIT(child); PT_WAIT_UNTIL(pt, (call) >= PT_EXITED); } while (0)
#define PT_EXIT(pt) do { PT_INIT(pt); return PT_EXITED; } while (0)
#define PT_END(pt) } PT_INIT(pt); return PT_ENDED

enum { TRIES = 3, FIRST_TICKS = 2 };

/* What arrives in each tick. A packet is `$`, a kind, a length, that many digits, and the last digit of
 * their sum. An offer (O) has an address, and a grant (G) has the ticks for which it may be used. */
static const char *const SCRIPT[] = {
    "", "", "", "~$O", "242", "6", "$G156$G", "155", "", "", "", "", "", "$G111", "$O3105", "6", "$G1",
    "", "", "", "", "", "", "", "", "", "", "", "", "",
};

enum event { EVENT_START, EVENT_DATA, EVENT_TIMER };
enum outcome { WHOLE, DAMAGED, TIMED_OUT };

struct link { int now, deadline; };
struct bytes { const char *next; size_t left; };
struct packet { char kind; int value; };

/* What must outlive a wait cannot be a local, so it is kept beside each `struct pt`. */
struct reader {
    struct pt thread;
    enum outcome outcome;
    struct packet packet;
    int left, sum;
};

struct client {
    struct pt thread;
    struct reader reader;
    int tries, address;
    char expected;
};

#define REPORT(link, ...) (printf("%2d: ", (link)->now), printf(__VA_ARGS__), printf("\n"))

#define READ_BYTE(into) do { \
    PT_WAIT_UNTIL(&self->thread, input->left > 0 || event == EVENT_TIMER); \
    if (input->left == 0) { self->outcome = TIMED_OUT; PT_EXIT(&self->thread); } \
    input->left -= 1; \
    (into) = *input->next++; \
} while (0)

static enum step read_packet(struct reader *self, struct link *link, enum event event, struct bytes *input) {
    char byte;
    PT_BEGIN(&self->thread);
    for (;;) {
        READ_BYTE(byte);
        if (byte == '$') break;
        REPORT(link, "noise: %c", byte);
    }
    READ_BYTE(self->packet.kind);
    self->packet.value = 0;
    self->sum = 0;
    READ_BYTE(byte);
    for (self->left = byte & 0xf; self->left > 0; self->left--) {
        READ_BYTE(byte);
        self->packet.value = (self->packet.value * 10 + (byte & 0xf)) % 1000;
        self->sum += byte & 0xf;
    }
    READ_BYTE(byte);
    self->outcome = (byte & 0xf) == self->sum % 10 ? WHOLE : DAMAGED;
    PT_END(&self->thread);
}

static enum step client(struct client *self, struct link *link, enum event event, struct bytes *input) {
    struct reader *reader = &self->reader;
    PT_BEGIN(&self->thread);
discover:
    self->expected = 'O';
    self->address = 0;
    self->tries = 0;
    while (self->tries < TRIES) {
        REPORT(link, "send %s, try %d", self->expected == 'O' ? "discover" : "request", self->tries + 1);
        link->deadline = link->now + (FIRST_TICKS << self->tries);
        PT_YIELD(&self->thread);
        for (;;) {
            PT_SPAWN(&self->thread, &reader->thread, read_packet(reader, link, event, input));
            if (reader->outcome == DAMAGED) REPORT(link, "damaged packet");
            else if (reader->outcome == TIMED_OUT) break;
            else if (reader->packet.kind == self->expected) break;
        }
        if (reader->outcome == TIMED_OUT) {
            self->tries += 1;
        } else if (self->expected == 'O') {
            self->address = reader->packet.value;
            self->expected = 'G';
            self->tries = 0;
        } else {
            REPORT(link, "address %d, for %d ticks", self->address, reader->packet.value);
            link->deadline = link->now + reader->packet.value;
            PT_WAIT_UNTIL(&self->thread, event == EVENT_TIMER);
            REPORT(link, "the lease has run out");
            goto discover;
        }
    }
    REPORT(link, "no answer");
    PT_END(&self->thread);
}

static struct client thread;

int main(void) {
    struct link link = {0};
    char buffer[8];
    struct bytes none = {buffer, 0};
    PT_INIT(&thread.thread);
    client(&thread, &link, EVENT_START, &none);
    for (size_t tick = 0; tick < sizeof SCRIPT / sizeof *SCRIPT; tick++) {
        link.now += 1;
        struct bytes input = {buffer, strlen(SCRIPT[tick])};
        memcpy(buffer, SCRIPT[tick], input.left);
        if (input.left > 0 && client(&thread, &link, EVENT_DATA, &input) >= PT_EXITED) break;
        if (link.now == link.deadline && client(&thread, &link, EVENT_TIMER, &none) >= PT_EXITED) break;
    }
    REPORT(&link, "stopped");
    return 0;
}
