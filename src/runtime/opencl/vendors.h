/* Which driver libraries the machine has. The ICD loader reads the same lists, but does not say why a driver
 * failed, and does not know of one without an .icd file. */
#ifndef JCL_RUNTIME_OPENCL_VENDORS_H
#define JCL_RUNTIME_OPENCL_VENDORS_H

#include <stdbool.h>
#include <stddef.h>

enum { MAX_VENDORS = 32, VENDOR_NAME_BYTES = 1024 };

typedef struct Vendor {
    char library[VENDOR_NAME_BYTES];
    bool is_loader;
    bool is_guess;           /* no list names it, so it may well be absent */
    bool is_mainly_for_cpus; /* judged by its name, so it only decides what is tried first */
    bool needs_privileges;   /* see signals_guard */
    bool needs_own_start;    /* see driver_start */
} Vendor;

/* Fills MAX_VENDORS places at most, and gives the count. The first is the loader. It follows OCL_ICD_VENDORS
 * (a folder, an .icd file or a library), OPENCL_VENDOR_PATH and OCL_ICD_FILENAMES as loaders do. */
size_t vendors_find(Vendor *vendors);

#endif
