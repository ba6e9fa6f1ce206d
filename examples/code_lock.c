/* A keypad lock with timers, stepped from a bare loop. The style and the macros' names are those of
 * Adam Dunkels' protothreads. code_lock.rs is the port. */

#include <stdbool.h>
#include <stdio.h>

struct pt { int resume_at; };
enum step { PT_WAITING, PT_ENDED };

#define PT_INIT(pt) ((pt)->resume_at = 0)
#define PT_BEGIN(pt) switch ((pt)->resume_at) { case 0:
#define PT_WAIT_UNTIL(pt, condition) \
    while (!(condition)) { (pt)->resume_at = __LINE__; return PT_WAITING; case __LINE__:; }
#define PT_END(pt) (pt)->resume_at = -1; } return PT_ENDED

static const char CODE[] = "2718";
enum { DIGITS = sizeof CODE - 1, KEY_TICKS = 5, OPEN_TICKS = 8, BLOCKED_TICKS = 6 };

/* One character for each tick: a key, a dot for none, or R for the reset button. */
static const char SCRIPT[] = "..2.7.1.8..........27......2818.27....27R2718.........";

struct board {
    int now;
    char key;
};

/* What must outlive a wait cannot be a local, so it is kept beside the `struct pt`. */
struct lock {
    struct pt thread;
    int typed, deadline;
    bool is_right;
};

static void report(const struct board *board, const char *event) {
    printf("%2d: %s\n", board->now, event);
}

static char take_key(struct board *board) {
    char key = board->key;
    board->key = 0;
    return key;
}

static enum step control(struct lock *self, struct board *board) {
    PT_BEGIN(&self->thread);
    for (;;) {
        report(board, "locked");
        take_key(board);
        PT_WAIT_UNTIL(&self->thread, board->key);
        self->typed = 0;
        self->is_right = true;
        while (self->typed < DIGITS) {
            self->deadline = board->now + KEY_TICKS;
            PT_WAIT_UNTIL(&self->thread, board->key || board->now >= self->deadline);
            char key = take_key(board);
            if (!key) break;
            report(board, "beep");
            self->is_right &= key == CODE[self->typed];
            self->typed += 1;
        }
        if (self->typed < DIGITS) {
            report(board, "too slow");
            continue;
        }
        report(board, self->is_right ? "open" : "wrong code");
        self->deadline = board->now + (self->is_right ? OPEN_TICKS : BLOCKED_TICKS);
        PT_WAIT_UNTIL(&self->thread, board->now >= self->deadline);
    }
    PT_END(&self->thread);
}

int main(void) {
    struct board board = {0};
    struct lock lock = {0};
    PT_INIT(&lock.thread);
    for (const char *input = SCRIPT; *input; input++) {
        if (*input == 'R') {
            report(&board, "reset");
            PT_INIT(&lock.thread);
        } else if (*input != '.') {
            board.key = *input;
        }
        control(&lock, &board);
        board.now += 1;
    }
    return 0;
}
