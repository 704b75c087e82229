package aparapi;

import static aparapi.Kernels.device;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.aparapi.Range;
import com.aparapi.exception.AparapiJNIException;
import com.aparapi.opencl.OpenCL;
import java.io.ByteArrayInputStream;
import org.junit.jupiter.api.Test;

/** Hand-written OpenCL behind a Java interface. */
class BindTest {
    private static final String NEGATE = "kernel void negate(global int *data) { data[get_global_id(0)] *= -1; }";

    @OpenCL.Source(NEGATE)
    interface Annotated extends OpenCL<Annotated> {
        Annotated negate(Range range, @GlobalReadWrite("data") int[] data);

        @OpenCL.Kernel("""
                { int i = get_global_id(0), me = get_local_id(0);
                  tile[me] = in[i] * scale[0] + shift;
                  barrier(CLK_LOCAL_MEM_FENCE);
                  out[i] = tile[get_local_size(0) - 1 - me]; }""")
        Annotated reverse(Range range, @GlobalReadOnly("in") int[] in, @GlobalWriteOnly("out") float[] out,
                @Local("tile") float[] tile, @Constant("scale") float[] scale, @Arg("shift") float shift);
    }

    interface Plain extends OpenCL<Plain> {
        void negate(Range range, @GlobalReadWrite("data") int[] data);
    }

    @OpenCL.Source("kernel void trade(global int *a, global int *b) { int old = *a; *a = *b; *b = old; }")
    interface Overloaded extends OpenCL<Overloaded> {
        void trade(Range range, @GlobalReadWrite("a") int[] a, @GlobalReadOnly("b") float[] b);

        void trade(Range range, @GlobalReadOnly("a") float[] a, @GlobalReadWrite("b") int[] b);
    }

    @OpenCL.Resource("aparapi/missing.cl")
    interface Missing extends OpenCL<Missing> {
    }

    @Test
    void annotationsGiveTheSourceAndMethodsRunTheirKernels() {
        int[] data = {1, 2, 3, 4};
        float[] out = {0, 0, 0, 0, 9};
        Annotated kernels = device().bind(Annotated.class);
        kernels.begin().put(data).negate(Range.create(4), data)
                .reverse(Range.create(4, 2), data, out, new float[2], new float[] {10}, 0.5f).get(out).end();
        assertArrayEquals(new float[] {-19.5f, -9.5f, -39.5f, -29.5f, 9}, out);
        assertEquals("reverse", kernels.getProfileInfo().get(0).getLabel());

        Throwable noRange = assertThrows(NullPointerException.class, () -> kernels.negate(null, data));
        assertEquals("the range of the kernel negate is null", noRange.getMessage());

        kernels.dispose();
        assertThrows(IllegalStateException.class, () -> kernels.negate(Range.create(4), data));
    }

    @Test
    void theSourceMayBeGiven() {
        int[] data = {1, 2};
        device().bind(Plain.class, NEGATE).negate(Range.create(2), data);
        device().bind(Plain.class, new ByteArrayInputStream(NEGATE.getBytes())).negate(Range.create(1), data);
        assertArrayEquals(new int[] {1, -2}, data);
    }

    @Test
    void eachOverloadMovesWhatItsOwnAnnotationsSay() {
        Overloaded kernels = device().bind(Overloaded.class);
        int[] first = {0};
        int[] second = {0};
        kernels.trade(Range.create(1), first, new float[] {1});
        kernels.trade(Range.create(1), new float[] {2}, second);
        assertEquals(Float.floatToIntBits(1), first[0]);
        assertEquals(Float.floatToIntBits(2), second[0]);
    }

    @Test
    void aMissingOrBadSourceIsNamed() {
        Throwable missing = assertThrows(IllegalStateException.class, () -> device().bind(Missing.class));
        assertTrue(missing.getMessage().contains("aparapi/missing.cl"));
        assertThrows(IllegalStateException.class, () -> device().bind(Plain.class));
        Throwable bad = assertThrows(AparapiJNIException.class, () -> device().bind(Plain.class, "no_such_type x;"));
        assertTrue(bad.getMessage().contains("no_such_type"), bad.getMessage());
    }
}
