/* Our own macros, with the names and the behaviour of PuTTY's coroutines. */

#include "board.h"

#define crBegin(state) { int *crLine = &(state); switch (state) { case 0:
#define crFinish(value) } *crLine = 0; return (value); }
#define crReturn(value) do { *crLine = __LINE__; return (value); case __LINE__:; } while (0)
#define crStop(value) do { *crLine = 0; return (value); } while (0)
#define crWaitUntil(condition) do { crReturn(0); } while (!(condition))
#define crMaybeWaitUntil(condition) do { while (!(condition)) crReturn(0); } while (0)

static int reads(int *line, struct board *board) {
    crBegin(*line);
    crMaybeWaitUntil(board->key != '.');
    say(board, "header");
    crMaybeWaitUntil(board->key != '.');
    if (board->key == 'c') crStop(-1);
    crWaitUntil(board->key != '.');
    say(board, "body");
    crReturn(0);
    crFinish(1);
}

static void read_all(void) {
    int line = 0;
    EACH_TICK(board) {
        int result = reads(&line, &board);
        if (result != 0) say(&board, result < 0 ? "stopped" : "finished");
    }
}

int main(int argc, char **argv) {
    ROW(waits_and_stop) read_all();
    return 0;
}
