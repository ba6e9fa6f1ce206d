/* A run-length decoder that feeds a tokeniser, each written as if it were the caller. The idea and
 * the macros' names are from Simon Tatham's essay "Coroutines in C". decompress.rs is the port. */

#include <ctype.h>
#include <stdio.h>

/* Locals must be `static` to outlive a crReturn, so a program can have one call of each function. */
#define crBegin static int resume_at; switch (resume_at) { case 0:
#define crReturn(value) do { resume_at = __LINE__; return value; case __LINE__:; } while (0)
#define crFinish(value) resume_at = -1; } return value

/* RUN, a count and a byte stand for that many of the byte. */
enum { RUN = '*' };
static const char PACKED[] = "Z*\004z*\003.*\005 1*\0060 sh*\002ep*\000?*\001* g*\003o";

static int next_packed(void) {
    static size_t at;
    return at < sizeof PACKED - 1 ? (unsigned char)PACKED[at++] : EOF;
}

static int decode(void) {
    static int byte, count;
    crBegin;
    while ((byte = next_packed()) != EOF) {
        if (byte == RUN) {
            if ((count = next_packed()) == EOF) break;
            if ((byte = next_packed()) == EOF) break;
            for (; count > 0; count--) {
                crReturn(byte);
            }
        } else {
            crReturn(byte);
        }
    }
    crFinish(EOF);
}

static void tokenise(int next) {
    static int length;
    crBegin;
    while (next != EOF) {
        if (isalnum(next)) {
            printf("word ");
            length = 0;
            while (next != EOF && isalnum(next)) {
                printf("%c", next);
                length += 1;
                crReturn();
            }
            printf(" (%d)\n", length);
        } else {
            if (next != ' ') printf("mark %c\n", next);
            crReturn();
        }
    }
    printf("end\n");
    crFinish();
}

int main(void) {
    int byte;
    while ((byte = decode()) != EOF) {
        tokenise(byte);
    }
    tokenise(EOF);
    return 0;
}
