/* Slices for overlap where everything fits, and otherwise slices to fit. */
#include "runtime/launch/slicing.h"

enum { SLICE_BYTES = 8 * MIB, MAX_OVERLAPPED_SLICES = 64, FORCED_SLICE_COUNT = 5, MAX_SLICES = 1 << 16 };
/* A slice with fewer work-items than this for each compute unit leaves a GPU partly idle. */
enum { WORK_ITEMS_PER_UNIT = 512 };
enum { PLAIN_CUT_STEP = 1024 };

static int64_t aligned_start(Span touched)
{
    return touched.first / WINDOW_ALIGNMENT * WINDOW_ALIGNMENT;
}

int64_t slices_window(const LaunchPlan *plan, const Slices *slices, int32_t slice, uint32_t memory)
{
    if (!plan->is_windowed || plan->uses[memory].resident)
        return 0;
    const Footprint *footprint = slices->sizes[memory].slides
                                     ? footprints_of_slice(plan->footprints, slice, memory)
                                     : &plan->footprints->whole[memory];
    return aligned_start(footprint->touched);
}

static BufferSize size_window(const LaunchPlan *plan, uint32_t memory)
{
    const FootprintCache *footprints = plan->footprints;
    int64_t longest = 0;
    for (int32_t slice = 0; slice < footprints->slice_count; slice++) {
        Span touched = footprints_of_slice(footprints, slice, memory)->touched;
        longest = larger(longest, touched.end - aligned_start(touched));
    }
    Span whole = footprints->whole[memory].touched;
    int64_t whole_length = whole.end - aligned_start(whole);
    /* Marks, and the rows that they mark, come back only after the last slice. The variant sets marks even in
     * a slice whose own plan would need none. */
    const Memory *description = &plan->signature->memories.items[memory];
    bool comes_back_last =
        plan->uses[memory].has_marks || is_marks(description) || description->kind == MEMORY_HANDED_BACK;
    bool slides = !comes_back_last && SLIDING_BUFFERS * longest < whole_length &&
                  footprints_keeps_slices_apart(footprints, memory);
    return (BufferSize){(slides ? longest : whole_length) * plan->uses[memory].element_bytes, slides};
}

static MemoryNeed sum_up(const LaunchPlan *plan, const BufferSize *sizes)
{
    MemoryNeed need = {0};
    for (uint32_t i = 0; i < plan_memory_count(plan); i++)
        if (plan->uses[i].element_bytes && !plan->uses[i].resident)
            memory_need_add(&need, plan->request->device, sizes[i].bytes,
                            sizes[i].slides ? SLIDING_BUFFERS : 1);
    return need;
}

/* Groups that pass data to one another may need to run at the same time. */
static bool can_be_sliced(const LaunchPlan *plan)
{
    return !(plan->signature->sees_group && plan->signature->has_fences) && plan->request->passes == 1 &&
           !launch_is_step(plan->request);
}

/* Cuts the range into about that many slices, at ids that leave nothing over for the plain variant or for a
 * tail. */
static bool cut_into(const LaunchPlan *plan, const Choice *choice, int64_t count, Problem *problem)
{
    FootprintCache *cache = plan->footprints;
    Span ids = cache->facts.ids[cache->dimension];
    Cuts cuts = {ids.first, divide_up(span_length(ids), count)};
    int64_t step = cache->dimension == 0 && cuts.length >= PLAIN_CUT_STEP ? PLAIN_CUT_STEP : 1;
    if (plan->signature->sees_group)
        step = cache->facts.local_size[cache->dimension];
    Geometry geometry;
    if (count > 1 && choice->rewritten &&
        variant_geometry(choice->rewritten->variant, &cache->facts, &geometry)) {
        cuts.first = geometry.ids[cache->dimension].first;
        step = geometry.step[cache->dimension];
    }
    cuts.length = round_up(cuts.length, step);
    return footprints_cut(cache, cuts, problem);
}

/* What every slice needs must arrive before the first, so it overlaps with nothing. */
static int64_t bytes_that_can_overlap(const LaunchPlan *plan)
{
    int64_t bytes = 0;
    for (uint32_t i = 0; i < plan_memory_count(plan); i++)
        bytes += plan->uses[i].resident ? 0 : plan->uses[i].moving_bytes;
    if (bytes < 2 * SLICE_BYTES)
        return 0;
    const Footprint *halves = footprints_first_half(plan->footprints);
    for (uint32_t i = 0; i < plan_memory_count(plan); i++) {
        const MemoryUse *use = &plan->uses[i];
        const Footprint *whole = &plan->footprints->whole[i];
        if (!use->resident && !use->skips_upload && halves[i].touched.end == whole->touched.end)
            bytes -= span_length(whole->touched) * use->element_bytes;
    }
    return bytes;
}

static int64_t count_for_overlap(const LaunchPlan *plan, const Choice *choice)
{
    const LaunchRequest *request = plan->request;
    /* A kernel that is timed overlaps with nothing. */
    if (!can_be_sliced(plan) || choice->pick.is_timed)
        return 1;
    if (request->forced & FORCED_SLICES)
        return FORCED_SLICE_COUNT;
    bool may_gain = is_discrete(request->device, request->forced) &&
                    has_quirk(&request->device->driver, QUIRK_OVERLAPS_COPIES);
    int64_t bytes = may_gain ? bytes_that_can_overlap(plan) : 0;
    if (bytes < SLICE_BYTES)
        return 1;
    const Rewrites *rewrites =
        &(choice->rewritten ? choice->rewritten : choice->set->plain)->variant->rewrites;
    double work_items = count_items(&plan->footprints->facts) / items_per_work_item(rewrites);
    int64_t units = request->device->driver.facts.compute_units;
    double filling = work_items / (double)larger(units * WORK_ITEMS_PER_UNIT, rewrites->least_work_items);
    int64_t count = smaller(larger(bytes / SLICE_BYTES, 2), MAX_OVERLAPPED_SLICES);
    return filling < (double)count ? larger((int64_t)filling, 1) : count;
}

static bool refuse_for_size(const LaunchPlan *plan, MemoryNeed need, Problem *problem)
{
    BufferPool *pool = &plan->request->device->pool;
    return PROBLEM(
        problem,
        "its arrays take %lld MiB, the largest %lld MiB, but jcl has %lld MiB free on the device and a "
        "buffer holds %lld MiB at most; it cannot run in slices, because %s",
        mebibytes(need.total_bytes), mebibytes(need.largest_bytes),
        (long long)buffer_pool_available_bytes(pool) / MIB, (long long)pool->limits.buffer_bytes / MIB,
        can_be_sliced(plan) ? "even a few items may touch too much"
                            : "it has passes, or groups that share data, or is part of a batch");
}

static bool cut_to_fit(const LaunchPlan *plan, const Choice *choice, BufferSize *sizes, Problem *problem)
{
    Device *device = plan->request->device;
    MemoryNeed whole = sum_up(plan, sizes);
    int64_t available = larger(buffer_pool_available_bytes(&device->pool), 1);
    int64_t count =
        larger(count_for_overlap(plan, choice), divide_up(SLIDING_BUFFERS * whole.total_bytes, available));
    /* Finer slices help only while halos and rounding, or the limit on one buffer, are what is in the way. */
    for (int64_t previous = INT64_MAX;; count *= 2) {
        if (!cut_into(plan, choice, can_be_sliced(plan) ? smaller(count, MAX_SLICES) : 1, problem))
            return false;
        for (uint32_t i = 0; i < plan_memory_count(plan); i++)
            if (plan->uses[i].element_bytes && !plan->uses[i].resident)
                sizes[i] = size_window(plan, i);
        MemoryNeed need = sum_up(plan, sizes);
        if (memory_need_fits(need, device))
            return true;
        if (need.total_bytes >= previous && count > 4 * SLIDING_BUFFERS)
            break;
        previous = need.total_bytes;
    }
    return refuse_for_size(plan, whole, problem);
}

bool slices_cut(const LaunchPlan *plan, const Choice *choice, BufferSize *sizes, Slices *slices,
                Problem *problem)
{
    for (uint32_t i = 0; i < plan_memory_count(plan); i++)
        sizes[i] = (BufferSize){.bytes = plan->uses[i].bytes};
    bool is_cut = plan->is_windowed ? cut_to_fit(plan, choice, sizes, problem)
                                    : cut_into(plan, choice, count_for_overlap(plan, choice), problem);
    *slices = (Slices){plan->footprints->slice_count, sizes};
    return is_cut;
}
