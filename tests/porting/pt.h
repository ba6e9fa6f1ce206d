/* Our own macros, with the names and the behaviour of Adam Dunkels' protothreads. */

#include "board.h"

struct pt { int line; };
enum { PT_WAITING, PT_YIELDED, PT_EXITED, PT_ENDED };

#define PT_THREAD(head) int head
#define PT_INIT(pt) ((pt)->line = 0)
#define PT_BEGIN(pt) switch ((pt)->line) { case 0:
#define PT_END(pt) } PT_INIT(pt); return PT_ENDED
#define PT_EXIT(pt) do { PT_INIT(pt); return PT_EXITED; } while (0)
#define PT_RESTART(pt) do { PT_INIT(pt); return PT_WAITING; } while (0)

#define PT_SUSPEND(pt, result) { (pt)->line = __LINE__; return result; case __LINE__:; }
#define PT_WAIT_UNTIL(pt, condition) do { while (!(condition)) PT_SUSPEND(pt, PT_WAITING) } while (0)
#define PT_WAIT_WHILE(pt, condition) PT_WAIT_UNTIL(pt, !(condition))
#define PT_YIELD_UNTIL(pt, condition) do PT_SUSPEND(pt, PT_YIELDED) while (!(condition))
#define PT_YIELD(pt) PT_YIELD_UNTIL(pt, 1)

#define PT_SCHEDULE(call) ((call) < PT_EXITED)
#define PT_WAIT_THREAD(pt, call) PT_WAIT_WHILE(pt, PT_SCHEDULE(call))
#define PT_SPAWN(pt, child, call) do { PT_INIT(child); PT_WAIT_THREAD(pt, call); } while (0)

struct pt_sem { unsigned count; };
#define PT_SEM_INIT(sem, value) ((sem)->count = (value))
#define PT_SEM_WAIT(pt, sem) do { PT_WAIT_UNTIL(pt, (sem)->count > 0); (sem)->count--; } while (0)
#define PT_SEM_SIGNAL(pt, sem) ((sem)->count++)

typedef PT_THREAD(thread(struct pt *, struct board *));

/* Calls a protothread once in each tick, until it is over. */
static inline void run(thread *function) {
    struct pt pt;
    PT_INIT(&pt);
    EACH_TICK(board) {
        if (!PT_SCHEDULE(function(&pt, &board))) {
            say(&board, "over");
            break;
        }
    }
}
