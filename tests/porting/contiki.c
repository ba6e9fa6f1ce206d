/* Our own macros, with the names and the behaviour of Contiki's processes, and a kernel for one process. */

#include "pt.h"

enum event { PROCESS_EVENT_INIT, PROCESS_EVENT_CONTINUE, PROCESS_EVENT_EXIT, EVENT_KEY, EVENT_TIMER };

struct kernel {
    struct board *board;
    bool must_continue;
};

#define PROCESS_THREAD(name, ev, data) \
    int name(struct pt *process_pt, struct kernel *kernel, enum event ev, const void *data)
#define PROCESS_BEGIN() PT_BEGIN(process_pt)
#define PROCESS_END() PT_END(process_pt)
#define PROCESS_EXIT() PT_EXIT(process_pt)
#define PROCESS_YIELD() PT_YIELD(process_pt)
#define PROCESS_WAIT_EVENT() PROCESS_YIELD()
#define PROCESS_YIELD_UNTIL(condition) PT_YIELD_UNTIL(process_pt, condition)
#define PROCESS_WAIT_EVENT_UNTIL(condition) PROCESS_YIELD_UNTIL(condition)
#define PROCESS_WAIT_UNTIL(condition) PT_WAIT_UNTIL(process_pt, condition)
#define PROCESS_PT_SPAWN(child, call) PT_SPAWN(process_pt, child, call)
#define PROCESS_EXITHANDLER(handler) if (ev == PROCESS_EVENT_EXIT) { handler; }
#define PROCESS_PAUSE() do { \
    kernel->must_continue = true; \
    PROCESS_WAIT_EVENT_UNTIL(ev == PROCESS_EVENT_CONTINUE); \
} while (0)

static PROCESS_THREAD(takes_events, ev, data) {
    PROCESS_BEGIN();
    if (ev == PROCESS_EVENT_INIT) say(kernel->board, "started");
    PROCESS_WAIT_EVENT();
    say(kernel->board, ev == EVENT_KEY ? "key" : "timer");
    for (;;) {
        PROCESS_WAIT_EVENT_UNTIL(ev == EVENT_KEY);
        PROCESS_WAIT_UNTIL(ev == EVENT_KEY);
        if (*(const char *)data == 'c') PROCESS_EXIT();
        say(kernel->board, "pausing");
        PROCESS_PAUSE();
        say(kernel->board, "continued");
    }
    PROCESS_END();
}

static int double_press(struct pt *pt, struct kernel *kernel, enum event ev, const void *data) {
    static char first;
    PT_BEGIN(pt);
    PT_YIELD_UNTIL(pt, ev == EVENT_KEY);
    first = *(const char *)data;
    PT_YIELD_UNTIL(pt, ev == EVENT_KEY);
    say(kernel->board, *(const char *)data == first ? "same" : "different");
    PT_END(pt);
}

static PROCESS_THREAD(spawns, ev, data) {
    static struct pt child;
    PROCESS_EXITHANDLER(say(kernel->board, "told to exit"); PROCESS_EXIT());
    PROCESS_BEGIN();
    for (;;) {
        PROCESS_PT_SPAWN(&child, double_press(&child, kernel, ev, data));
        say(kernel->board, "pair");
    }
    PROCESS_END();
}

/* Delivers the events of each tick: a timer in every third, a key, and an exit in the last. */
static void run_process(PROCESS_THREAD((*process), ev, data)) {
    struct pt pt;
    struct kernel kernel = {0};
    PT_INIT(&pt);
    EACH_TICK(board) {
        kernel.board = &board;
        enum event events[4];
        int count = 0;
        if (board.now == 0) events[count++] = PROCESS_EVENT_INIT;
        if (board.now % 3 == 1) events[count++] = EVENT_TIMER;
        if (board.key != '.') events[count++] = EVENT_KEY;
        if (kernel.must_continue) events[count++] = PROCESS_EVENT_CONTINUE;
        if (board.now == 15) events[count++] = PROCESS_EVENT_EXIT;
        kernel.must_continue = false;
        for (int at = 0; at < count; at++) {
            if (!PT_SCHEDULE(process(&pt, &kernel, events[at], &board.key))) {
                say(&board, "over");
                return;
            }
        }
    }
}

int main(int argc, char **argv) {
    ROW(events) run_process(takes_events);
    ROW(spawn_and_exit_handler) run_process(spawns);
    return 0;
}
