package samples;

import java.io.IOException;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import jcl.Device;

/** Prices European options. The device and the parallel stream run the same lambda. */
public final class BlackScholes {
    private static final double RATE = 0.10;
    private static final double VOLATILITY = 0.20;
    /** A device's exp and log may differ from Java's in the last bits. */
    private static final double TOLERANCE = 1e-10;

    private final double[] spot;
    private final double[] strike;
    private final double[] years;
    private final double[] call;
    private final double[] put;

    /** Option 0 is the textbook's example, and the others are random. */
    private BlackScholes(int count) {
        Random random = new Random(1);
        spot = random.doubles(count, 10, 100).toArray();
        strike = random.doubles(count, 10, 100).toArray();
        years = random.doubles(count, 0.25, 5).toArray();
        call = new double[count];
        put = new double[count];
        spot[0] = 42;
        strike[0] = 40;
        years[0] = 0.5;
    }

    private void price(int i) {
        double spread = VOLATILITY * Math.sqrt(years[i]);
        double d1 = (Math.log(spot[i] / strike[i]) + RATE * years[i]) / spread + spread / 2;
        double presentStrike = strike[i] * Math.exp(-RATE * years[i]);
        double callPrice = spot[i] * normalCdf(d1) - presentStrike * normalCdf(d1 - spread);
        call[i] = callPrice;
        put[i] = callPrice - spot[i] + presentStrike;
    }

    /** The polynomial approximation of Zelen and Severo, good to seven places. */
    private static double normalCdf(double x) {
        double t = 1 / (1 + 0.2316419 * Math.abs(x));
        double series = t * (0.319381530 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978
                + t * 1.330274429))));
        double tail = Math.exp(-x * x / 2) / Math.sqrt(2 * Math.PI) * series;
        return x < 0 ? tail : 1 - tail;
    }

    private boolean agreesWith(BlackScholes other, int i) {
        return Math.abs(call[i] - other.call[i]) <= TOLERANCE && Math.abs(put[i] - other.put[i]) <= TOLERANCE;
    }

    public static void main(String[] args) throws IOException {
        int count = Options.parse(args).small() ? 10_000 : 4_000_000;
        System.out.printf(Locale.ROOT, "Black-Scholes: %,d options%n", count);
        BlackScholes book = new BlackScholes(count);
        BlackScholes expected = new BlackScholes(count);

        Report.compare(() -> Device.best().forEach(count, book::price),
                () -> IntStream.range(0, count).parallel().forEach(expected::price));
        Report.check(IntStream.range(0, count).allMatch(i -> book.agreesWith(expected, i)),
                "every price is within " + TOLERANCE + " of plain Java's");
        String prices = String.format(Locale.ROOT, "call %.2f, put %.2f", book.call[0], book.put[0]);
        Report.check(prices.equals("call 4.76, put 0.81"), "S=42, K=40, r=10%, sigma=20%, T=0.5 gives " + prices);
    }
}
