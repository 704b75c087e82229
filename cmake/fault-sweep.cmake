# In the sweeps, tests/c/failing_calls.c stands in for these functions, in jcl's code alone.
if(TARGET fault_sweep_test)
    set(wraps malloc calloc realloc strdup asprintf __asprintf_chk scandir pthread_create
        arena_alloc arena_copy arena_string arena_format arena_make_room)
    list(TRANSFORM wraps PREPEND LINKER:--wrap=)
    target_link_options(fault_sweep_test PRIVATE ${wraps})
    target_link_options(memory_sweep_test PRIVATE ${wraps})
    target_link_libraries(memory_sweep_test PRIVATE jcl_api)
endif()

# The same failures for a JVM, which MishapTest starts with this library preloaded.
if(TARGET test-classes)
    add_library(mishaps MODULE tests/c/preload/mishaps.c tests/c/driver_hooks.c)
    target_link_libraries(mishaps PRIVATE jcl_core PkgConfig::OPENCL)
    add_dependencies(test-classes mishaps)
endif()
