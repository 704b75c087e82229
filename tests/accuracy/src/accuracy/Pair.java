package accuracy;

import java.math.BigDecimal;

/** A number of about 104 bits, as the sum of two doubles. */
record Pair(double high, double low) {
    static Pair of(double number) {
        return new Pair(number, 0);
    }

    static Pair of(BigDecimal number) {
        double high = number.doubleValue();
        return new Pair(high, number.subtract(new BigDecimal(high)).doubleValue());
    }

    static Pair sum(double a, double b) {
        double sum = a + b;
        double part = sum - a;
        return new Pair(sum, a - (sum - part) + (b - part));
    }

    static Pair product(double a, double b) {
        return new Pair(a * b, Math.fma(a, b, -(a * b)));
    }

    Pair plus(double other) {
        Pair sum = sum(high, other);
        return sum(sum.high, sum.low + low);
    }

    Pair plus(Pair other) {
        return plus(other.high).plus(other.low);
    }

    Pair minus(Pair other) {
        return plus(other.negated());
    }

    Pair negated() {
        return new Pair(-high, -low);
    }

    Pair times(double other) {
        return times(of(other));
    }

    Pair times(Pair other) {
        Pair product = product(high, other.high);
        return sum(product.high, product.low + (high * other.low + low * other.high));
    }

    Pair over(Pair other) {
        double quotient = high / other.high;
        return sum(quotient, minus(other.times(quotient)).high / other.high);
    }

    Pair scaled(int exponent) {
        return new Pair(Math.scalb(high, exponent), Math.scalb(low, exponent));
    }

    Pair root() {
        double root = Math.sqrt(high);
        return root == 0 ? this : sum(root, minus(product(root, root)).high / (2 * root));
    }
}
