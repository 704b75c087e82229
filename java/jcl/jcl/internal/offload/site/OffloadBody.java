package jcl.internal.offload.site;

import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import jcl.Parallel;
import jcl.internal.base.Rethrow;
import jcl.internal.observe.Profile;

/** Makes lambdas of a loop's outlined body, just as the compiler would have had the user written one. */
final class OffloadBody {
    private static final List<Class<?>> BY_DEPTH =
        List.of(Parallel.Body.class, Parallel.Body2D.class, Parallel.Body3D.class);

    private final MethodHandle factory;
    /** The loop's, in the profile. */
    private final String name;

    OffloadBody(MethodHandles.Lookup caller, OffloadForm<MethodHandle> form, String name) {
        this.name = name;
        boolean reduces = !form.totals().isEmpty();
        MethodType whole = form.body().type();
        int captured = whole.parameterCount() - (reduces ? 1 : form.levels().size());
        MethodType call = whole.dropParameterTypes(0, captured);
        MethodType capture = whole.dropParameterTypes(captured, whole.parameterCount())
            .changeReturnType(reduces ? Parallel.LongTerm.class : BY_DEPTH.get(form.levels().size() - 1));
        try {
            factory = LambdaMetafactory.altMetafactory(caller, reduces ? "at" : "run", capture, call, form.body(), call,
                    LambdaMetafactory.FLAG_SERIALIZABLE).getTarget().asSpreader(Object[].class, captured)
                .asType(MethodType.methodType(Object.class, Object[].class));
        } catch (LambdaConversionException e) {
            throw new IllegalStateException(e);
        }
    }

    Object capturing(Object[] values) {
        try {
            Object lambda = factory.invokeExact(values);
            Profile.belongsTo(lambda.getClass(), name);
            return lambda;
        } catch (Throwable thrown) {
            throw Rethrow.unchecked(thrown);
        }
    }
}
