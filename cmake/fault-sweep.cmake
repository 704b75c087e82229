# The sweep's own malloc and calloc stand in for the C library's, in jcl's code alone.
if(TARGET fault_sweep_test)
    target_link_options(fault_sweep_test PRIVATE LINKER:--wrap=malloc,--wrap=calloc)
endif()
