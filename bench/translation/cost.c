/* Prints the processor time and the memory that translating a class file takes. See ./measure. */
#include "cli/class_path.h"

#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

enum { MAX_RUNS = 20, ENOUGH_MILLISECONDS = 1000 };

static double processor_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void measure(Arena *arena, void *file)
{
    ClassPath path = {.arena = arena};
    class_path_open(&path);
    const char *name = class_path_find_kernel(&path, file);
    const char *outcome = "translated";
    double best = 0;
    for (int run = 0; run < MAX_RUNS && run * best < ENOUGH_MILLISECONDS; run++) {
        JclError *error = NULL;
        double start = processor_milliseconds();
        jcl_translation_free(jcl_translate(path.classes, name, NULL, &error));
        double taken = processor_milliseconds() - start;
        best = run == 0 || taken < best ? taken : best;
        if (error)
            outcome = arena_format(arena, "%s", jcl_error_message(error));
        jcl_error_free(error);
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("figures\t%s\ttime=%g\tMiB=%g\toutcome=%s\n", name, best, (double)usage.ru_maxrss / 1024, outcome);
    class_path_close(&path);
}

typedef struct {
    Failure failure;
    char *file;
} Request;

static void measure_in_scratch(void *data)
{
    Request *request = data;
    arena_with_scratch(&request->failure, measure, request->file);
}

int main(int count, char **words)
{
    Request request = {.failure.reason = "usage: translation-cost FILE.class", .file = words[count - 1]};
    if (count == 2 && failure_guard(&request.failure, measure_in_scratch, &request))
        return 0;
    fprintf(stderr, "%s\n", request.failure.reason);
    return 2;
}
