/* What every original runs on. board.rs is the port. */

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

struct board {
    int now;
    char key;
};

/* The key that is down in each tick, or a dot for none. */
static const char KEYS[] = "..a.bb..c.a...b.";

#define EACH_TICK(board) \
    for (struct board board = {0, KEYS[0]}; board.key; board.key = KEYS[++board.now])

static inline void say(const struct board *board, const char *what) {
    printf("%d: %s\n", board->now, what);
}

/* The program's argument picks a row of the guide. */
#define ROW(name) if (argc == 2 && strcmp(argv[1], #name) == 0)
