/* What a device reports about itself. */
#ifndef JCL_RUNTIME_DEVICE_FACTS_H
#define JCL_RUNTIME_DEVICE_FACTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In order of preference. */
typedef enum { DEVICE_GPU, DEVICE_ACCELERATOR, DEVICE_CPU } DeviceType;

enum { DEVICE_TEXT_BYTES = 256 };

typedef struct {
    char name[DEVICE_TEXT_BYTES], version[DEVICE_TEXT_BYTES], driver_version[DEVICE_TEXT_BYTES];
    char platform_name[DEVICE_TEXT_BYTES], platform_vendor[DEVICE_TEXT_BYTES];
    char platform_version[DEVICE_TEXT_BYTES];
    char library[DEVICE_TEXT_BYTES]; /* the loader, or else the driver itself, as it was opened */
    DeviceType type;
    bool has_own_memory; /* false for a CPU or an integrated GPU */
    bool has_watchdog;   /* the system may reset it if one kernel runs for seconds */
    uint32_t compute_units;
    uint64_t global_bytes, largest_buffer_bytes, local_bytes;
    size_t max_group_size, max_group_shape[3];
} DeviceFacts;

#endif
