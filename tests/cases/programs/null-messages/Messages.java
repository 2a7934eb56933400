import java.util.function.Function;
import java.util.function.Supplier;

/** What a NullPointerException says about the failed action and the null's origin. */
public class Messages {
    static Messages none;
    static long[][] table = new long[300][];
    static int[] indexes = {1};
    Messages next;
    Messages[] all;
    int value;

    static Messages make(StringBuilder text, Object[][] rest, long wide) { return null; }
    static int parameter(double wide, Messages given) { return given.value; }
    static int overwritten(Messages given) { given = none; return given.value; }
    static int overwrittenOnOnePath(Messages given, boolean path) { if (path) given = none; return given.value; }
    static int overwrittenEarlier(Messages given, int n) { given = none; if (n > 0) n++; return given.value; }
    static int overwrittenLater(Messages given) { int sum = 0; for (int i = 0; i < 2; i++) { sum += given.value; given = none; } return sum; }
    static int inHandler(Messages given) { try { throw new Error(); } catch (Error e) { return given.value; } }
    static int inSwitch(int key) { Messages local = null; switch (key) { case 1: return local.value; case 9: return 1; default: return 0; } }
    int own() { return next.next.value; }

    public static void main(String[] args) {
        show(() -> none.value);
        show(() -> none.value = 1);
        show(() -> make(null, null, 0).own());
        show(() -> make(null, null, 0).next.value);
        show(() -> ((StringBuilder) null).append("").length());
        show(() -> table[200].length);
        show(() -> table[indexes[0]][0]);
        show(() -> table[indexes.length][0] += 2);
        show(() -> table["a".length()][0] = 1L << 40);
        show(() -> { char[] text = null; return text[0]; });
        show(() -> { boolean[] bits = null; return bits[0] = true; });
        show(() -> { Messages m = new Messages(); return m.all[0]; });
        show(() -> { Messages m = new Messages(); m.next = m; return m.next.next.next.next.next.all.length; });
        show(() -> { Messages[] some = new Messages[1]; return some[0].value; });
        show(() -> (new Messages[1])[0].value);
        show(() -> new Messages().next.value);
        show(() -> (args.length > 0 ? none : make(null, null, 0)).value);
        show(() -> { RuntimeException absent = null; throw absent; });
        show(() -> { synchronized (none) { return 0; } });
        show(() -> parameter(0, null));
        show(() -> overwritten(null));
        show(() -> overwrittenOnOnePath(null, true));
        show(() -> overwrittenEarlier(null, 1));
        show(() -> overwrittenLater(null));
        show(() -> inHandler(null));
        show(() -> inSwitch(1));
        show(() -> new Messages().own());
        show(() -> { throw new NullPointerException(); });
        show(() -> { Function<String, Integer> length = String::length; return length.apply(null); });
        show(() -> { System.arraycopy(null, 0, table, 0, 0); return 0; });

        Messages warm = new Messages();
        for (int i = 0; i < 200_000; i++) parameter(i, warm);
        show(() -> parameter(0, null));
    }

    static void show(Supplier<Object> action) {
        try {
            System.out.println("no exception: " + action.get());
        } catch (NullPointerException e) {
            System.out.println(e.getMessage());
        }
    }
}
