#include <stdio.h>

enum poll { PENDING, READY };

#define BEGIN(frame) switch ((frame)->resume_at) { case 0:
#define SUSPEND(frame) do { (frame)->resume_at = __LINE__; return PENDING; case __LINE__:; } while (0)
#define END(frame) (frame)->resume_at = -1; } return READY

/* All that one call must remember while it is not running. */
struct countdown {
    int resume_at;
    char name;
    int left;
};

static enum poll countdown(struct countdown *self) {
    BEGIN(self);
    while (self->left > 0) {
        printf("%c: %d\n", self->name, self->left);
        SUSPEND(self);
        self->left -= 1;
    }
    END(self);
}

int main(void) {
    struct countdown a = {.name = 'a', .left = 3}, b = {.name = 'b', .left = 2};
    enum poll a_is = PENDING, b_is = PENDING;
    while (a_is == PENDING || b_is == PENDING) {
        if (a_is == PENDING) a_is = countdown(&a);
        if (b_is == PENDING) b_is = countdown(&b);
    }
    return 0;
}
