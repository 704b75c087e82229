package codegen;

import jcl.Kernel;
import jcl.Range;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import support.Strict;

@ExtendWith(Strict.class)
class KnownArgumentsTest {
    private static final int ITEMS = 4;
    private static final int FUNCTIONS = 20;

    /** The driver's compiler can tell that each argument is a NaN or huge, whatever the input. */
    static class Functions extends Kernel {
        final float[] in = Twins.floats(ITEMS);
        final double[] out = new double[ITEMS * FUNCTIONS];

        @Override
        public void run() {
            int at = getGlobalId() * FUNCTIONS;
            double x = in[getGlobalId()] - Double.NaN;
            double huge = 1;
            for (int k = 0; k < 3; k++) {
                huge *= 1e10;
            }
            double[] results = {Math.ceil(x), Math.floor(x), Math.rint(x), Math.round(x) + 1, Math.round((float) x) + 1,
                Math.exp(x), Math.expm1(x), Math.sinh(x), Math.cosh(x), Math.tanh(x), Math.sin(x), Math.tan(x),
                Math.log(x), Math.cbrt(x), Math.pow(x, 2.5), Math.atan2(x, 2.5), x % 2.5, (long) x + 1,
                Math.rint(huge), Math.rint(huge / 0)};
            for (int k = 0; k < FUNCTIONS; k++) {
                out[at + k] = results[k];
            }
        }
    }

    @Test
    void functionsOfArgumentsThatTheCompilerKnowsGiveJavasResults() {
        Twins.agree(Functions::new, Range.of(ITEMS));
    }
}
