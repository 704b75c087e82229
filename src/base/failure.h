/* The one way to fail inside the class reader and the translator: record the reason and unwind to the
 * nearest failure_guard. Everything on the way lives in an arena, so nothing leaks. */
#ifndef JCL_BASE_FAILURE_H
#define JCL_BASE_FAILURE_H

#include <setjmp.h>
#include <stdbool.h>

typedef enum {
    FAILURE_NONE,
    FAILURE_REFUSED,       /* valid Java that cannot run on a device, or that is past a limit */
    FAILURE_DATA_RACE,     /* the kernel writes its own scalar field where that is forbidden */
    FAILURE_MISSING_CLASS, /* the host has no bytes for a class that is needed */
    FAILURE_BAD_INPUT,     /* damaged or foreign bytes, or a request that makes no sense */
    FAILURE_NO_MEMORY,
    FAILURE_INTERNAL, /* a bug of ours */
} FailureKind;

enum { FAILURE_TEXT_BYTES = 512, FAILURE_CHAIN_BYTES = 4096 };

/* Start with a zeroed one. Text that does not fit is cut short. */
typedef struct {
    FailureKind kind;
    char reason[FAILURE_TEXT_BYTES];
    char advice[FAILURE_TEXT_BYTES]; /* what to write instead; may be empty */
    char file[FAILURE_TEXT_BYTES];   /* such as com/acme/Squares.java; empty if unknown */
    int line;                        /* 0 if unknown */
    char chain[FAILURE_CHAIN_BYTES]; /* lines like "com.acme.Squares.run(Squares.java:7)", innermost first */
    jmp_buf *unwind;
} Failure;

#define PRINTF_LIKE(format_index, first_index) __attribute__((format(printf, format_index, first_index)))

/* Runs body and returns whether it finished without failing. Guards may nest. */
bool failure_guard(Failure *failure, void (*body)(void *data), void *data);

_Noreturn void fail(Failure *failure, FailureKind kind, const char *format, ...) PRINTF_LIKE(3, 4);
/* Passes on a failure that an inner guard caught. */
_Noreturn void failure_resume(Failure *failure);

#endif
