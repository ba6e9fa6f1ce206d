/* One original for each macro of Dunkels' protothreads. */

#include "pt.h"

static int waits(struct pt *pt, struct board *board) {
    PT_BEGIN(pt);
    PT_WAIT_UNTIL(pt, board->key == 'b');
    say(board, "down");
    PT_WAIT_UNTIL(pt, board->key == 'b');
    say(board, "still down");
    PT_WAIT_WHILE(pt, board->key == 'b');
    say(board, "up");
    PT_END(pt);
}

static int yields(struct pt *pt, struct board *board) {
    PT_BEGIN(pt);
    PT_YIELD(pt);
    say(board, "yielded");
    PT_YIELD_UNTIL(pt, board->key == '.');
    say(board, "none");
    PT_YIELD_UNTIL(pt, board->key == '.');
    say(board, "none again");
    PT_END(pt);
}

static int restarts(struct pt *pt, struct board *board) {
    PT_BEGIN(pt);
    say(board, "try");
    if (board->key != 'b') PT_RESTART(pt);
    say(board, "found");
    PT_END(pt);
}

static int spawns(struct pt *pt, struct board *board) {
    static struct pt child;
    PT_BEGIN(pt);
    PT_SPAWN(pt, &child, waits(&child, board));
    say(board, "between");
    PT_SPAWN(pt, &child, waits(&child, board));
    PT_END(pt);
}

/* The child is begun here, left for a while, and then waited for. */
static int waits_for_thread(struct pt *pt, struct board *board) {
    static struct pt child;
    PT_BEGIN(pt);
    PT_INIT(&child);
    PT_WAIT_UNTIL(pt, !PT_SCHEDULE(waits(&child, board)) || board->now == 4);
    say(board, "left");
    PT_WAIT_UNTIL(pt, board->key == 'c');
    PT_WAIT_THREAD(pt, waits(&child, board));
    PT_END(pt);
}

static int accepts(struct pt *pt, struct board *board) {
    PT_BEGIN(pt);
    PT_WAIT_UNTIL(pt, board->key != '.');
    if (board->key != 'a') PT_EXIT(pt);
    PT_YIELD(pt);
    PT_END(pt);
}

/* After either way out, the next call starts from the top. */
static void tell_exited_from_ended(void) {
    struct pt pt;
    PT_INIT(&pt);
    EACH_TICK(board) {
        int result = accepts(&pt, &board);
        if (result == PT_EXITED) say(&board, "exited");
        if (result == PT_ENDED) say(&board, "ended");
    }
}

static void init_while_waiting(void) {
    struct pt pt;
    PT_INIT(&pt);
    EACH_TICK(board) {
        if (board.now == 5) PT_INIT(&pt);
        if (!PT_SCHEDULE(waits(&pt, &board))) break;
    }
}

struct queue { struct pt_sem room, items; };

static int produce(struct pt *pt, struct board *board, struct queue *queue) {
    PT_BEGIN(pt);
    for (;;) {
        PT_SEM_WAIT(pt, &queue->room);
        say(board, "put");
        PT_SEM_SIGNAL(pt, &queue->items);
    }
    PT_END(pt);
}

static int consume(struct pt *pt, struct board *board, struct queue *queue) {
    PT_BEGIN(pt);
    for (;;) {
        PT_YIELD_UNTIL(pt, board->key != '.');
        PT_SEM_WAIT(pt, &queue->items);
        say(board, "take");
        PT_SEM_SIGNAL(pt, &queue->room);
    }
    PT_END(pt);
}

static void share_semaphores(void) {
    struct pt producer, consumer;
    struct queue queue;
    PT_INIT(&producer);
    PT_INIT(&consumer);
    PT_SEM_INIT(&queue.room, 2);
    PT_SEM_INIT(&queue.items, 0);
    EACH_TICK(board) {
        produce(&producer, &board, &queue);
        consume(&consumer, &board, &queue);
    }
}

int main(int argc, char **argv) {
    ROW(wait_until_and_while) run(waits);
    ROW(yield_and_yield_until) run(yields);
    ROW(restart) run(restarts);
    ROW(spawn) run(spawns);
    ROW(wait_thread) run(waits_for_thread);
    ROW(exited_and_ended) tell_exited_from_ended();
    ROW(init) init_while_waiting();
    ROW(semaphores) share_semaphores();
    return 0;
}
