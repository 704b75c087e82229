package com.aparapi.internal.shell;

import com.aparapi.device.OpenCLDevice;
import com.aparapi.internal.opencl.OpenCLKernel;
import com.aparapi.internal.opencl.OpenCLProgram;
import com.aparapi.opencl.OpenCL;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Implements an interface by the OpenCL kernels that have the names of its methods. */
public final class BoundInterface {
    private BoundInterface() {
    }

    /** With a null source, the interface's annotations give it. */
    public static <T> T create(OpenCLDevice device, Class<T> type, String source) {
        OpenCLProgram program = new OpenCLProgram(device, source == null ? annotatedSource(type) : source);
        Map<String, OpenCLKernel> kernels = new HashMap<>();
        List<Method> methods = kernelMethods(type);
        for (Method method : methods) {
            String name = method.getName();
            // Each overload has annotations of its own, so it goes by its full description.
            boolean isOverloaded = methods.stream().filter(other -> other.getName().equals(name)).count() > 1;
            kernels.put(isOverloaded ? method.toString() : name,
                    OpenCLKernel.createKernel(program, name, device.getArgs(method)));
        }
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type},
                new OpenCLDevice.OpenCLInvocationHandler<>(program, kernels)));
    }

    public static String read(InputStream source) {
        try (source) {
            return new String(source.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read the OpenCL source", e);
        }
    }

    /** Whether a method is one of {@link OpenCL}'s own, even if the interface declares it again. */
    private static boolean isReserved(Method method) {
        return Arrays.stream(OpenCL.class.getMethods()).anyMatch(own -> own.getName().equals(method.getName())
                && Arrays.equals(own.getParameterTypes(), method.getParameterTypes()));
    }

    /** Sorted, so that the source is the same in every run and drivers find it in their caches. */
    private static List<Method> kernelMethods(Class<?> type) {
        return Arrays.stream(type.getMethods())
                .filter(method -> !Modifier.isStatic(method.getModifiers()) && !isReserved(method))
                .sorted(Comparator.comparing(Method::getName)).toList();
    }

    private static String annotatedSource(Class<?> type) {
        StringBuilder source = new StringBuilder();
        String text = OpenClAnnotations.value(type, "Source");
        if (text != null) {
            source.append(text).append('\n');
        }
        String resourceName = OpenClAnnotations.value(type, "Resource");
        if (resourceName != null) {
            source.append(resource(type, resourceName)).append('\n');
        }
        for (Method method : kernelMethods(type)) {
            String body = OpenClAnnotations.value(method, "Kernel");
            if (body != null) {
                source.append(definition(method, body));
            }
        }
        if (source.isEmpty()) {
            throw new IllegalStateException(type.getName() + " has no @Source, @Resource or @Kernel to build");
        }
        return source.toString();
    }

    private static String resource(Class<?> type, String name) {
        InputStream stream = type.getClassLoader().getResourceAsStream(name);
        if (stream == null) {
            stream = type.getResourceAsStream(name);
        }
        if (stream == null) {
            throw new IllegalStateException("the resource " + name + " of " + type.getName() + " was not found");
        }
        return read(stream);
    }

    private static String definition(Method method, String body) {
        String parameters = KernelParameters.of(method).stream().map(String::valueOf)
                .collect(Collectors.joining(", "));
        return "__kernel void " + method.getName() + "(" + parameters + ") {\n" + body + "\n}\n";
    }
}
