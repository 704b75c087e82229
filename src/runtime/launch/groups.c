/* Chooses groups within the limits of the device and of the compiled kernel. */
#include "runtime/launch/groups.h"

#include "os/process.h"

enum { USUAL_GPU_GROUP = 256, SMALLEST_GPU_GROUP = 64, GPU_GROUP_WIDTH = 32, GROUPS_PER_UNIT = 8 };
enum { MAX_GPU_PRIVATE_BYTES = 256 * KIB };

static int64_t most_items_for(const Device *device, int64_t private_bytes)
{
    int64_t most = (int64_t)device->driver.facts.max_group_size;
    if (private_bytes == 0)
        return most;
    if (!has_quirk(&device->driver, QUIRK_PRIVATE_ON_STACK))
        return private_bytes <= MAX_GPU_PRIVATE_BYTES ? most : 0;
    return smaller(most, process_thread_stack_bytes() / 2 / private_bytes);
}

static int64_t declared_private_bytes(const Signature *signature)
{
    int64_t bytes = 0;
    for (uint32_t i = 0; i < signature->memories.count; i++) {
        const Memory *memory = &signature->memories.items[i];
        if (memory->kind == MEMORY_PRIVATE)
            bytes += (int64_t)memory->capacity * memory->banks * (int64_t)element_size(memory->element);
    }
    return bytes;
}

static void derive_group(const Signature *signature, const LaunchRequest *request, int64_t room,
                         int32_t group[3])
{
    if (request->device)
        room = larger(smaller(room, most_items_for(request->device, declared_private_bytes(signature))), 1);
    for (int d = 0; d < 3; d++) {
        int64_t size = smaller(room, request->global_size[d]);
        if (request->device)
            size = smaller(size, (int64_t)request->device->driver.facts.max_group_shape[d]);
        while (request->global_size[d] % size != 0)
            size--;
        group[d] = (int32_t)size;
        room /= size;
    }
}

bool groups_choose_visible(const Signature *signature, const LaunchRequest *request, int64_t limit,
                           int32_t group[3], Problem *problem)
{
    for (int d = 0; d < 3; d++)
        group[d] = signature->sees_group ? request->group_size[d] : 1;
    if (group[0] == 0)
        derive_group(signature, request, limit ? limit : USUAL_GPU_GROUP, group);
    for (int d = 0; d < 3; d++) {
        if (group[d] < 1 || request->global_size[d] % group[d] != 0)
            return PROBLEM(problem, "groups of %d do not divide a range of %d", group[d],
                           request->global_size[d]);
        size_t most = request->device ? request->device->driver.facts.max_group_shape[d] : INT32_MAX;
        if ((size_t)group[d] > most)
            return PROBLEM(problem, "its groups have %d items in dimension %d, but the device allows %zu",
                           group[d], d, most);
    }
    return true;
}

static uint64_t local_array_bytes(const LaunchPlan *plan)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < plan->signature->memories.count; i++) {
        const Memory *memory = &plan->signature->memories.items[i];
        if (memory->kind == MEMORY_LOCAL)
            bytes += (uint64_t)plan->request->memories[i].length * element_size(memory->element);
    }
    return bytes;
}

bool groups_fill_local_memory(const LaunchPlan *plan)
{
    return plan->signature->has_barriers &&
           local_array_bytes(plan) + BARRIER_LOCAL_BYTES > plan->request->device->driver.facts.local_bytes;
}

bool groups_check_memory(const LaunchPlan *plan, const Build *build, int64_t group_items, Problem *problem)
{
    const DeviceFacts *facts = &build->device->driver.facts;
    const Variant *variant = build->variant;
    if (group_items > (int64_t)facts->max_group_size)
        return PROBLEM(problem, "its groups have %lld items, but the device allows %zu",
                       (long long)group_items, facts->max_group_size);
    if (group_items > most_items_for(build->device, (int64_t)variant->private_bytes))
        return PROBLEM(
            problem,
            "its private arrays take %zu bytes for each item, too much for the device in groups of "
            "%lld; make them smaller, or give each item a part of one large array",
            variant->private_bytes, (long long)group_items);
    uint64_t local_bytes = variant->local_bytes + local_array_bytes(plan);
    if (local_bytes > facts->local_bytes)
        return PROBLEM(problem, "its local arrays take %llu bytes, but the device has %llu for each group",
                       (unsigned long long)local_bytes, (unsigned long long)facts->local_bytes);
    return true;
}

/* A CPU's driver may compile again for each size, so there are few. What is left of a row runs in groups of
 * one. */
static int64_t cpu_group_width(int64_t width, double items_per_group, int64_t most)
{
    static const int64_t WIDTHS[] = {1024, 512, 128, 16};
    for (size_t i = 0; i < COUNT_OF(WIDTHS); i++)
        if (WIDTHS[i] <= most && (double)WIDTHS[i] <= items_per_group && width % WIDTHS[i] <= width / 8)
            return WIDTHS[i];
    return 1;
}

void groups_choose_free(const Build *plain, const Span ids[3], size_t group[3])
{
    const Device *device = plain->device;
    const DeviceFacts *facts = &device->driver.facts;
    int64_t most = smaller(most_items_for(device, (int64_t)plain->variant->private_bytes),
                           (int64_t)plain->facts.max_group_size);
    double rows = (double)span_length(ids[1]) * (double)span_length(ids[2]);
    double items_per_group = (double)span_length(ids[0]) * rows / facts->compute_units / GROUPS_PER_UNIT;
    if (device->driver.target.is_cpu) {
        group[0] = (size_t)cpu_group_width(span_length(ids[0]), 2 * items_per_group, most);
        group[1] = group[2] = 1;
        return;
    }
    int64_t room = USUAL_GPU_GROUP;
    while (room > 1 && (room > most || (room > SMALLEST_GPU_GROUP && (double)room > items_per_group)))
        room /= 2;
    for (int d = 0; d < 3; d++) {
        /* A block of several rows shares more of its neighbours' loads than one long row. */
        int64_t wanted =
            d == 0 ? larger(GPU_GROUP_WIDTH, rows < (double)room ? room / (int64_t)rows : 1) : room;
        int64_t size = power_of_two_from(smaller(wanted, span_length(ids[d])));
        group[d] = (size_t)smaller(smaller(size, room), (int64_t)facts->max_group_shape[d]);
        room /= (int64_t)group[d];
    }
}
