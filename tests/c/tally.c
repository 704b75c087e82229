#include "tally.h"

#include "fixture_host.h"

#include <sys/mman.h>

Translation *tally_translate(Failure *failure)
{
    return fixture_translate(&(TranslateOptions){.class_name = "runtime/Tally"}, failure);
}

Translation *tally_translate_safe(Failure *failure)
{
    return fixture_translate(&(TranslateOptions){.class_name = "runtime/Tally", .entry = "runSafely"},
                             failure);
}

static size_t bytes_of(const Tally *tally)
{
    return (size_t)tally->length * TOY_ARRAYS * sizeof(int32_t);
}

static int32_t number_at(int32_t i)
{
    return i % 997 + 1;
}

void tally_init(Tally *tally, const Translation *translation, int32_t length)
{
    *tally = (Tally){.host = toy_heap_as_host(&tally->heap), .length = length};
    tally->numbers = mmap(NULL, bytes_of(tally), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    tally->totals = tally->numbers + length;
    tally->quotients = tally->totals + length;
    for (int32_t i = 0; i < length; i++)
        tally->numbers[i] = number_at(i);
    for (int i = 0; i < TOY_ARRAYS; i++) {
        int32_t letter = translation->signature.memories.items[i].single;
        tally->heap.arrays[i] = letter == 'n'   ? tally->numbers
                                : letter == 't' ? tally->totals
                                                : tally->quotients;
        tally->parameters[i] = tally->memories[i].length = length;
    }
}

void tally_destroy(Tally *tally)
{
    munmap(tally->numbers, bytes_of(tally));
}

LaunchRequest tally_request(const Tally *tally, Device *device, unsigned forced)
{
    return (LaunchRequest){.device = device,
                           .global_size = {tally->length, 1, 1},
                           .passes = 1,
                           .forced = forced,
                           .parameters = tally->parameters,
                           .memories = tally->memories,
                           .host = &tally->host};
}

bool tally_shows(const Tally *tally, int runs)
{
    bool is_right = tally->heap.pins == 0;
    for (int32_t i = 0; i < tally->length; i++)
        is_right &= tally->totals[i] == runs * number_at(i) &&
                    tally->quotients[i] == (runs ? 1000 / number_at(i) : 0);
    return is_right;
}

bool tally_keep(Tally *tally, LaunchRequest *request, Problem *problem)
{
    for (int i = 0; i < TOY_ARRAYS; i++)
        tally->residents[i] =
            resident_new(request->device, tally->length * (int64_t)sizeof(int32_t), false, problem);
    request->residents = tally->residents;
    request->batch = batch_new(request->device, problem);
    request->step = -1;
    return !problem->is_set;
}

bool tally_pull(const Tally *tally, Resident *resident, uint32_t memory, Span bytes, Problem *problem)
{
    ToyHeap heap = {.arrays = {tally->heap.arrays[memory]}};
    HostArrays host = toy_heap_as_host(&heap);
    SpanSet set = span_set_of(&bytes);
    return resident_pull(resident, (HostArray){.host = &host}, &set, problem) >= 0;
}

bool tally_pull_all(const Tally *tally, Problem *problem)
{
    for (uint32_t i = 0; i < TOY_ARRAYS; i++)
        if (!tally_pull(tally, tally->residents[i], i, (Span){0, tally->residents[i]->bytes}, problem))
            return false;
    return true;
}

void tally_let_go(Tally *tally, const LaunchRequest *request)
{
    batch_release(request->batch);
    for (int i = 0; i < TOY_ARRAYS; i++)
        if (tally->residents[i])
            resident_free(tally->residents[i]);
}
