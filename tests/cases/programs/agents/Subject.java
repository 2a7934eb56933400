import java.util.ArrayList;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** What `prepare` makes variants of. */
class Subject extends ArrayList<String> implements IntSupplier {
    static int calls;
    private final int left, right;

    Subject() { left = 1; right = 2; }

    static int constant() { return 1000; }
    static void nothing() {} // empty
    final int side() { return left; }
    @Override public int getAsInt() { return secret() + modCount; }
    private synchronized int secret() { return 1000 + super.size(); }
    @Override public String toString() { return "first" + super.toString(); }
    Supplier<String> lambda() { return () -> "first" + left; }
    void spare() {}

    static String around(Runnable middle) {
        middle.run();
        try {
            throw new IllegalStateException("first");
        } catch (IllegalStateException e) {
            return e.getMessage() + " " + constant() + " " + e.getStackTrace()[0].getMethodName() + " " + place();
        }
    }

    static String place() {
        return new Throwable().getStackTrace()[0] + " " + StackWalker.getInstance().walk(frames -> frames.findFirst().get());
    }
}
