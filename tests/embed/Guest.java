import java.util.List;

/** What the embedding tests call, and are called from. */
public class Guest {
    private final String name;

    public Guest(String name) { this.name = name; }

    public String greet(int times) { return name.repeat(times); }

    static String all(boolean z, byte b, char c, short s, int i, long j, float f, double d) {
        return List.of(z, b, c, s, i, j, f, d).toString();
    }

    static String same(String text) { return text; }
    static int codePoints(String text) { return text.codePointCount(0, text.length()); }
    static double[] same(double[] values) { return values; }
    static String[][] same(String[][] table) { return table; }
    static int divide(int a, int b) { return a / b; }
    static int recurse(int depth) { return recurse(depth + 1) + 1; }

    static native int first();
    static native int second();
    static native void fail(String how);
    static native Object echo(Object value);
    native String decorate(String text, double weight);

    static String failure(String how) {
        try {
            fail(how);
            return "returned";
        } catch (RuntimeException e) {
            return e.toString();
        }
    }
}
