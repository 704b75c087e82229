package randomkernels;

/** A part of the language. Each program draws its own few, so that rare combinations get dense programs. */
enum Feature {
    LIBRARY,
    SWITCHES,
    CALLS,
    /** Immutable objects and boxes. */
    VALUES,
    MUTABLES,
    SHAPES,
    LAMBDAS,
    /** Arrays made in the kernel. */
    SCRATCH,
    /** Nested arrays, objects and enums from the host. */
    HOST,
    /** Operations that never fault, though intervals cannot show it. */
    CHECKED,
    FAULTS,
    CATCH
}
