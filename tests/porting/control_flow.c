/* One original for each statement of C that Rust lacks. */

#include "pt.h"

static int jumps_forward(struct pt *pt, struct board *board) {
    PT_BEGIN(pt);
    PT_YIELD_UNTIL(pt, board->key != '.');
    if (board->key != 'a') goto close;
    say(board, "first");
    PT_YIELD_UNTIL(pt, board->key != '.');
    if (board->key != 'a') goto close;
    say(board, "second");
close:
    PT_YIELD(pt);
    say(board, "closed");
    PT_END(pt);
}

static int jumps_back(struct pt *pt, struct board *board) {
    PT_BEGIN(pt);
again:
    PT_YIELD_UNTIL(pt, board->key != '.');
    say(board, "key");
    if (board->key != 'c') goto again;
    say(board, "done");
    PT_END(pt);
}

static int jumps_about(struct pt *pt, struct board *board) {
    PT_BEGIN(pt);
idle:
    PT_YIELD_UNTIL(pt, board->key != '.');
    if (board->key == 'b') goto ringing;
    say(board, "dial");
talking:
    PT_YIELD_UNTIL(pt, board->key != '.');
    say(board, "hang up");
    goto idle;
ringing:
    say(board, "answer");
    goto talking;
    PT_END(pt);
}

static int tests_last(struct pt *pt, struct board *board) {
    PT_BEGIN(pt);
    do {
        PT_YIELD(pt);
        if (board->key == '.') continue;
        say(board, "key");
    } while (board->now < 6);
    PT_END(pt);
}

static int falls_through(struct pt *pt, struct board *board) {
    PT_BEGIN(pt);
    for (;;) {
        PT_YIELD_UNTIL(pt, board->key != '.');
        switch (board->key) {
        case 'a':
            say(board, "erase");
            /* fall through */
        case 'b':
            say(board, "write");
            break;
        default:
            say(board, "unknown");
        }
    }
    PT_END(pt);
}

#define EXPECT(wanted) do { \
    PT_YIELD_UNTIL(pt, board->key != '.'); \
    if (board->key != (wanted)) PT_EXIT(pt); \
} while (0)

static int wraps_a_wait(struct pt *pt, struct board *board) {
    PT_BEGIN(pt);
    EXPECT('a');
    say(board, "one");
    EXPECT('b');
    say(board, "two");
    EXPECT('c');
    say(board, "three");
    PT_END(pt);
}

int main(int argc, char **argv) {
    ROW(goto_forward) run(jumps_forward);
    ROW(goto_back) run(jumps_back);
    ROW(goto_anywhere) run(jumps_about);
    ROW(do_while) run(tests_last);
    ROW(fallthrough) run(falls_through);
    ROW(macro_that_waits) run(wraps_a_wait);
    return 0;
}
