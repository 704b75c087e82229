package com.aparapi.internal.opencl;

import com.aparapi.Range;
import java.util.Arrays;
import java.util.List;
import jcl.internal.runtime.SourceProgram.Usage;

/** One kernel of an {@link OpenCLProgram}. */
public final class OpenCLKernel {
    private final OpenCLProgram program;
    private final String name;
    private final Usage[] usages;

    private OpenCLKernel(OpenCLProgram program, String name, Usage[] usages) {
        this.program = program;
        this.name = name;
        this.usages = usages;
    }

    public static OpenCLKernel createKernel(OpenCLProgram program, String name, List<OpenCLArgDescriptor> parameters) {
        Usage[] usages = parameters.stream().map(OpenCLArgDescriptor::usage).toArray(Usage[]::new);
        return new OpenCLKernel(program, name, usages);
    }

    /** Takes a {@link Range}, then the kernel's arguments. */
    public void invoke(Object[] arguments) {
        if (arguments[0] == null) {
            throw new NullPointerException("the range of the kernel " + name + " is null");
        }
        program.launch(name, (Range) arguments[0], usages, Arrays.copyOfRange(arguments, 1, arguments.length));
    }
}
