/* The functions of main.rs as C protothreads. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BEGIN switch (self->line) { case 0:
#define WAIT_UNTIL(condition) \
    do { self->line = __LINE__; __attribute__((fallthrough)); case __LINE__: if (!(condition)) return false; } while (0)
#define YIELD do { self->line = __LINE__; return false; case __LINE__:; } while (0)
#define END } self->line = 0; return true

struct board { uint32_t now; uint8_t key; uint64_t result; };
struct input { const uint8_t *next; size_t left; };

struct lock { int line; uint32_t typed, deadline; bool is_right; };
struct count { int line; };
struct packet { int line; uint8_t left; uint64_t sum; };
struct packets { int line; struct packet packet; };

bool c_lock(struct lock *self, struct board *board) {
    BEGIN;
    for (;;) {
        WAIT_UNTIL(board->key);
        self->typed = 0;
        self->is_right = true;
        while (self->typed < 4) {
            self->deadline = board->now + 5;
            WAIT_UNTIL(board->key || board->now >= self->deadline);
            if (!board->key) break;
            self->is_right &= board->key == "2718"[self->typed];
            board->key = 0;
            self->typed += 1;
        }
        if (self->typed < 4) continue;
        board->result += self->is_right;
        self->deadline = board->now + 3;
        WAIT_UNTIL(board->now >= self->deadline);
    }
    END;
}

bool c_count(struct count *self, struct board *board) {
    BEGIN;
    for (;;) {
        board->result += board->key;
        YIELD;
    }
    END;
}

static bool read_packet(struct packet *self, struct input *input) {
    BEGIN;
    WAIT_UNTIL(input->left);
    self->left = *input->next++;
    input->left -= 1;
    self->sum = 0;
    while (self->left > 0) {
        WAIT_UNTIL(input->left);
        self->sum += *input->next++;
        input->left -= 1;
        self->left -= 1;
    }
    END;
}

bool c_read_packets(struct packets *self, struct board *board, struct input *input) {
    BEGIN;
    for (;;) {
        self->packet.line = 0;
        WAIT_UNTIL(read_packet(&self->packet, input));
        board->result += self->packet.sum;
    }
    END;
}
