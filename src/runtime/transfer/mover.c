/* Pins arrays, and queues their copies directly or through the staging memory. */
#include "runtime/transfer/mover.h"

enum { WORTH_PINNING_BYTES = 256 * KIB, PIECES_PER_RING = 4 };
/* With both directions busy, copies that start elsewhere in the host's memory are a quarter slower. */
enum { COPY_ALIGNMENT = 256 };
/* Copying this much for nothing takes about as long as one more command. */
enum { WIDEST_COPIED_GAP = 32 * KIB };

static void classify(Mover *mover, ArrayTransfer *array)
{
    const HostArrays *host = mover->host;
    array->can_be_pinned = host->mobility(host->data, array->memory) != ARRAY_SCATTERED;
    array->is_worth_pinning = array->can_be_pinned && array->moving_bytes >= WORTH_PINNING_BYTES;
    mover->has_moves = true;
    mover->wants_pins |= array->is_worth_pinning;
    mover->has_scattered |= !array->can_be_pinned;
    if (may_lock_pages(mover->device, mover->forced) && array->is_worth_pinning &&
        array->moving_bytes >= array->bytes / 4 &&
        array->bytes <= (int64_t)mover->device->driver.facts.largest_buffer_bytes)
        array->lock = page_locks_visit(&mover->device->services->locks, host, array->memory, array->bytes);
}

bool mover_begin(Mover *mover)
{
    Stream *stream = mover->stream;
    mover->kernels = (TrackedQueue){.queue = stream->kernels};
    mover->tracks[UPLOAD] = mover->tracks[DOWNLOAD] = &mover->kernels;

    /* A sweep asks the host about every lock, which takes longer than a launch that only stages a little. */
    uint32_t first = 0;
    while (first < mover->array_count && mover->arrays[first].moving_bytes < WORTH_PINNING_BYTES)
        first++;
    if (first < mover->array_count)
        page_locks_sweep(&mover->device->services->locks, mover->host);
    int64_t staged_bytes = 0;
    for (ArrayTransfer *array = mover->arrays; array < mover->arrays + mover->array_count; array++) {
        if (array->moving_bytes)
            classify(mover, array);
        staged_bytes +=
            array->is_worth_pinning && !is_discrete(mover->device, mover->forced) ? 0 : array->moving_bytes;
    }
    if (mover->overlaps) {
        if (!stream_open_copy_queues(stream, mover->problem))
            return false;
        for (Direction direction = UPLOAD; direction <= DOWNLOAD; direction++) {
            mover->own_tracks[direction] = (TrackedQueue){.queue = stream->copies[direction]};
            mover->tracks[direction] = &mover->own_tracks[direction];
        }
    }
    return stream_reserve_staging(stream, staged_bytes, mover->problem);
}

static void unpin_all(Mover *mover)
{
    for (uint32_t i = mover->array_count; i-- > 0;) {
        ArrayTransfer *array = &mover->arrays[i];
        if (array->address)
            mover->host->unpin(mover->host->data, array->memory, array->address);
        array->address = NULL;
        array->direct = (Span){0};
    }
    if (mover->is_pinned)
        device_end_pinning(mover->device);
    mover->is_pinned = false;
}

static Staged *staged_at(Mover *mover, int age)
{
    return &mover->staged[(mover->first_staged + age) % MAX_STAGED];
}

void mover_end(Mover *mover)
{
    if (mover->problem->is_set)
        stream_abandon(mover->stream);
    for (int i = 0; i < mover->staged_count; i++)
        driver_release_event(staged_at(mover, i)->done);
    unpin_all(mover);
    for (uint32_t i = 0; i < mover->array_count; i++)
        page_locks_leave(&mover->device->services->locks, mover->arrays[i].lock);
}

static bool stage_everything(Mover *mover)
{
    int64_t bytes = 0;
    for (ArrayTransfer *array = mover->arrays; array < mover->arrays + mover->array_count; array++) {
        array->is_worth_pinning = false;
        bytes += array->moving_bytes;
    }
    mover->wants_pins = false;
    return stream_reserve_staging(mover->stream, bytes, mover->problem);
}

bool mover_pin(Mover *mover, bool pins_all)
{
    /* A staged download of an array that stays unpinned could not be delivered meanwhile. */
    if (mover->staged_count && !mover_drain(mover))
        return false;
    if (!device_begin_pinning(mover->device))
        return mover_finish_kernels(mover) && stage_everything(mover);
    mover->is_pinned = true;
    for (ArrayTransfer *array = mover->arrays; array < mover->arrays + mover->array_count; array++) {
        if (!(pins_all ? array->can_be_pinned : array->is_worth_pinning))
            continue;
        array->address = mover->host->pin(mover->host->data, array->memory);
        if (!array->address)
            return PROBLEM(mover->problem, "the host could not pin an array");
        if (array->lock)
            array->direct = page_locks_confirm(&mover->device->services->locks, array->lock, mover->host,
                                               mover->stream->context, array->address);
        else if (!is_discrete(mover->device, mover->forced))
            array->direct = (Span){0, array->bytes};
    }
    return true;
}

bool mover_unpin(Mover *mover)
{
    if (!mover_drain(mover))
        return false;
    unpin_all(mover);
    return true;
}

static bool finish_track(Mover *mover, TrackedQueue *track)
{
    bool is_idle = track->finished == track->queued;
    track->finished = track->queued;
    return is_idle ||
           (mover->stays_awake ? driver_finish_awake : driver_finish)(track->queue, mover->problem);
}

static bool queue_copy(Mover *mover, const Move *move, char *host)
{
    TrackedQueue *track = mover->tracks[move->direction];
    track->queued++;
    return driver_copy(track->queue, move->direction, move->buffer,
                       (size_t)(move->bytes.first - move->origin), (size_t)span_length(move->bytes), host,
                       mover->problem);
}

static bool is_void(const Mover *mover, const Move *move)
{
    return move->is_guarded && mover->stream->fault->site;
}

/* Between the array and the staging memory. */
static bool copy_on_host(Mover *mover, const Move *move, char *staging)
{
    const ArrayTransfer *array = move->array;
    mover->has_written |= move->direction == DOWNLOAD;
    if (!array->address)
        return mover->host->copy(mover->host->data, array->memory, move->direction, move->bytes, staging) ||
               PROBLEM(mover->problem, "an array changed its shape during the launch");
    char *pinned = array->address + move->bytes.first;
    bool is_upload = move->direction == UPLOAD;
    copy_threads_copy(&mover->device->services->copiers, is_upload ? staging : pinned,
                      is_upload ? pinned : staging, (size_t)span_length(move->bytes));
    return true;
}

static bool store_download(Mover *mover, const Move *move, char *staging)
{
    const SpanSet *stored = move->stored;
    if (!stored)
        return copy_on_host(mover, move, staging);
    const HostArrays *host = mover->host;
    if (!move->array->address) {
        size_t first = span_set_find(stored, move->bytes.first);
        mover->has_written = true;
        return host->scatter(host->data, move->array->memory, move->bytes, stored->spans + first,
                             stored->count - first, staging) ||
               PROBLEM(mover->problem, "an array changed its shape during the launch");
    }
    Move part = *move;
    for (size_t i = span_set_find(stored, move->bytes.first);
         i < stored->count && stored->spans[i].first < move->bytes.end; i++) {
        part.bytes = span_overlap(stored->spans[i], move->bytes);
        if (!copy_on_host(mover, &part, staging + (part.bytes.first - move->bytes.first)))
            return false;
    }
    return true;
}

static bool retire_oldest(Mover *mover)
{
    Staged staged = *staged_at(mover, 0);
    mover->first_staged = (mover->first_staged + 1) % MAX_STAGED;
    mover->staged_count--;
    TrackedQueue *track = mover->tracks[staged.move.direction];
    bool is_done = track->finished >= staged.number ||
                   (staged.done ? driver_wait(staged.done, mover->problem) : finish_track(mover, track));
    driver_release_event(staged.done);
    if (!is_done || staged.move.direction == UPLOAD || is_void(mover, &staged.move))
        return is_done;
    return store_download(mover, &staged.move, mover->stream->staging + staged.place);
}

/* Where that many bytes fit after the latest piece, or -1. */
static int64_t free_place(Mover *mover, int64_t bytes)
{
    if (mover->staged_count == 0 || mover->staged_count == MAX_STAGED)
        return mover->staged_count ? -1 : 0;
    const Staged *latest = staged_at(mover, mover->staged_count - 1);
    int64_t oldest_place = staged_at(mover, 0)->place;
    int64_t place = round_up(latest->place + span_length(latest->move.bytes), COPY_ALIGNMENT);
    if (latest->place < oldest_place)
        return place + bytes <= oldest_place ? place : -1;
    if (place + bytes <= mover->stream->staging_bytes)
        return place;
    return bytes <= oldest_place ? 0 : -1;
}

static bool stage_piece(Mover *mover, const Move *piece)
{
    int64_t bytes = span_length(piece->bytes);
    int64_t place;
    while ((place = free_place(mover, bytes)) < 0)
        if (!retire_oldest(mover))
            return false;
    char *staging = mover->stream->staging + place;
    if ((piece->direction == UPLOAD && !copy_on_host(mover, piece, staging)) ||
        !queue_copy(mover, piece, staging))
        return false;
    TrackedQueue *track = mover->tracks[piece->direction];
    DriverEvent *done = bytes >= WORTH_PINNING_BYTES ? driver_mark(track->queue, mover->problem) : NULL;
    *staged_at(mover, mover->staged_count++) = (Staged){*piece, place, track->queued, done};
    return !mover->problem->is_set;
}

static bool stage(Mover *mover, const Move *move, Span bytes)
{
    int64_t longest = larger(mover->stream->staging_bytes / PIECES_PER_RING, MIN_STAGING_BYTES);
    /* Equal pieces, since a short one would be copied by one thread alone. */
    int64_t count = larger(divide_up(span_length(bytes), longest), 1);
    int64_t piece_bytes = round_up(divide_up(span_length(bytes), count), COPY_ALIGNMENT);
    Move piece = *move;
    for (int64_t first = bytes.first; first < bytes.end; first += piece_bytes) {
        piece.bytes = (Span){first, smaller(first + piece_bytes, bytes.end)};
        if (!stage_piece(mover, &piece))
            return false;
    }
    return true;
}

static bool move_shared(Mover *mover, const Move *move)
{
    char *shared = move->shared + move->bytes.first;
    if (move->direction == UPLOAD)
        return copy_on_host(mover, move, shared);
    return mover_finish_kernels(mover) && (is_void(mover, move) || store_download(mover, move, shared));
}

int64_t mover_boundary(const ArrayTransfer *array, int64_t byte, bool is_upward)
{
    if (!array->is_worth_pinning || !span_length(array->direct))
        return byte;
    int64_t excess = (int64_t)(((uintptr_t)array->address + (uintptr_t)byte) % COPY_ALIGNMENT);
    return byte - excess + (is_upward && excess ? COPY_ALIGNMENT : 0);
}

bool mover_move(Mover *mover, const Move *move)
{
    if (!span_length(move->bytes) || (move->array->is_worth_pinning && is_void(mover, move)))
        return true;
    mover->moved_bytes[move->direction] += span_length(move->bytes);
    if (move->shared)
        return move_shared(mover, move);
    Move direct = *move;
    direct.bytes = span_overlap(move->bytes, move->array->direct);
    if (is_discrete(mover->device, mover->forced))
        direct.bytes.first = mover_boundary(move->array, direct.bytes.first, true);
    if (!span_length(direct.bytes) || !move->array->is_worth_pinning || move->stored)
        return stage(mover, move, move->bytes);
    mover->has_written |= move->direction == DOWNLOAD;
    return stage(mover, move, (Span){move->bytes.first, direct.bytes.first}) &&
           queue_copy(mover, &direct, move->array->address + direct.bytes.first) &&
           stage(mover, move, (Span){direct.bytes.end, move->bytes.end});
}

/* A download takes small gaps with it, and drops them on the host. An upload would overwrite them. */
bool mover_move_set(Mover *mover, const Move *move, const SpanSet *bytes)
{
    Move part = *move;
    size_t next = span_set_find(bytes, move->bytes.first);
    while (next < bytes->count && bytes->spans[next].first < move->bytes.end) {
        part.bytes = bytes->spans[next++];
        part.stored = NULL;
        while (move->direction == DOWNLOAD && next < bytes->count &&
               bytes->spans[next].first < move->bytes.end &&
               bytes->spans[next].first - part.bytes.end <= WIDEST_COPIED_GAP) {
            part.bytes.end = bytes->spans[next++].end;
            part.stored = bytes;
        }
        part.bytes = span_overlap(part.bytes, move->bytes);
        if (!mover_move(mover, &part))
            return false;
    }
    return true;
}

bool mover_drain(Mover *mover)
{
    while (mover->staged_count)
        if (!retire_oldest(mover))
            return false;
    return finish_track(mover, mover->tracks[UPLOAD]) && finish_track(mover, mover->tracks[DOWNLOAD]);
}

DriverQueue *mover_kernel_queue(Mover *mover)
{
    mover->kernels.queued++;
    return mover->kernels.queue;
}

bool mover_finish_kernels(Mover *mover)
{
    bool was_idle = mover->kernels.finished == mover->kernels.queued;
    bool is_done = finish_track(mover, &mover->kernels);
    /* An idle track knows nothing of the earlier steps of a batch. */
    if (!was_idle)
        device_end_long_kernel(mover->device, mover->stream);
    return is_done;
}
