# The sweep's own malloc and calloc stand in for the C library's, in jcl's code alone.
if(TARGET fault_sweep_test)
    target_link_options(fault_sweep_test PRIVATE LINKER:--wrap=malloc,--wrap=calloc)
endif()

# The same failures for a JVM, which MishapTest starts with this library preloaded.
if(TARGET test-classes)
    add_library(mishaps MODULE tests/c/preload/mishaps.c tests/c/driver_hooks.c)
    target_link_libraries(mishaps PRIVATE jcl_core PkgConfig::OPENCL)
    add_dependencies(test-classes mishaps)
endif()
