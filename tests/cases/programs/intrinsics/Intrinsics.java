import java.lang.reflect.Array;
import java.nio.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.atomic.*;
import java.util.function.IntFunction;

public class Intrinsics {
    static final Random RANDOM = new Random(1);
    static final Class<?>[] CLASSES = {String.class, Object.class, Comparable.class, int[].class, Number[].class, Integer[].class,
            int.class, void.class, Map.Entry.class, Comparable[].class, Thread.State.class, null};
    static final Object[] OBJECTS = {"", 1, new int[2], new Integer[] {1, null}, new Object[] {"a", 2}, Thread.State.NEW, new long[2][2], null};
    static final double[] DOUBLES = {1, 2, 0, -0.0, -1, 0.5, -2.5, 1e300, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    static boolean wild;

    static int index(int size) { return wild ? RANDOM.nextInt(size + 3) - 1 : 0; }
    static int pick(int size) { return RANDOM.nextInt(wild ? size : 2); }

    static String text() {
        StringBuilder text = new StringBuilder();
        for (int n = RANDOM.nextInt(RANDOM.nextBoolean() ? 4 : 70); n > 0; n--)
            text.append(wild && RANDOM.nextInt(60) == 0 ? "\u0080\u00ff\u0100\u2192".charAt(RANDOM.nextInt(4)) : (char) ('a' + RANDOM.nextInt(2)));
        return text.toString();
    }

    static void check(String name, IntFunction<Object> action) {
        long sum = 0;
        for (int n = 0; n < 2500; n++) {
            wild = n > 600;
            Object outcome;
            try {
                outcome = action.apply(n);
            } catch (RuntimeException | OutOfMemoryError e) {
                outcome = e.getClass().getName();
            }
            sum = sum * 31 + String.valueOf(outcome).hashCode();
        }
        System.out.println(name + " " + sum);
    }

    public static void main(String[] args) {
        check("compare", n -> { String a = text(), b = text(); return a.compareTo(b) + " " + a.equals(b) + a.equals(new String(a.toCharArray())) + a.hashCode(); });
        check("search", n -> { String a = text(); return a.indexOf('b', index(9)) + " " + a.indexOf(text()) + a.indexOf("abba", index(80)) + a.indexOf(0xff); });
        check("encode", n -> Arrays.toString(text().getBytes(StandardCharsets.UTF_8)) + Arrays.toString(text().getBytes(StandardCharsets.ISO_8859_1))
                + StandardCharsets.US_ASCII.encode(CharBuffer.wrap(text().toCharArray())).hashCode());
        check("decode", n -> new String(text().getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8) + (text() + "\u2192").substring(index(2)));
        check("characters", n -> { char[] out = new char[40]; text().getChars(index(2), index(30), out, index(20)); return new String(out); });
        check("fill", n -> {
            short[] s = new short[index(99) + 1]; long[] l = new long[40]; boolean[] z = wild && n % 50 == 0 ? null : new boolean[5];
            Arrays.fill(s, (short) -n); Arrays.fill(l, index(9), index(40), -1L << n); Arrays.fill(z, n % 2 == 0);
            return Arrays.toString(s) + Arrays.toString(l) + Arrays.toString(z);
        });
        check("mismatch", n -> {
            char[] a = text().toCharArray(), b = Arrays.copyOf(a, a.length + index(1));
            if (b.length > 0 && wild) b[RANDOM.nextInt(b.length)] ^= n % 2;
            return Arrays.mismatch(a, b) + " " + Arrays.compare(a, index(1), a.length, b, index(1), b.length) + Arrays.equals(text().getBytes(), text().getBytes());
        });
        check("copy primitives", n -> { int[] a = {1, 2, 3, 4, 5, 6}; System.arraycopy(a, index(5), n % 97 == 96 ? OBJECTS[pick(8)] : a, index(5), index(6)); return Arrays.toString(a); });
        check("copy references", n -> { String[] a = {"p", "q", "r"}; System.arraycopy(wild ? OBJECTS[pick(8)] : a.clone(), index(2), a, index(2), index(2)); return Arrays.toString(a); });
        check("clone", n -> Arrays.deepToString(((Object[]) OBJECTS[3 + pick(5)]).clone()) + Thread.State.values()[n % 6] + new ArrayList<>(List.of(n)).clone());
        check("new array", n -> Array.newInstance(CLASSES[pick(12)], index(2)).getClass() + " " + new byte[wild && n % 500 == 0 ? Integer.MAX_VALUE : index(3)].length + new int[index(1)][index(1)].length);
        check("classes", n -> {
            Class<?> type = CLASSES[pick(12)];
            return type.isInstance(OBJECTS[pick(8)]) + " " + type.isArray() + type.isInterface() + type.isPrimitive() + type.getModifiers() + type.isAssignableFrom(CLASSES[pick(12)]);
        });
        check("store", n -> { Object[] array = (Object[]) Array.newInstance(CLASSES[pick(6)], 1); array[0] = OBJECTS[wild ? pick(8) : 0]; return array[0] instanceof Comparable[]; });
        check("power", n -> (float) Math.pow(DOUBLES[pick(11)], DOUBLES[pick(11)]) + " " + (float) Math.log(DOUBLES[pick(11)]) + (float) Math.sin(DOUBLES[pick(11)]));
        check("rounding", n -> { double x = DOUBLES[pick(11)]; return Math.floor(x) + " " + Math.ceil(x) + Math.rint(x) + Math.abs(x) + (int) x + (long) (float) x + x % 2; });
        AtomicLongArray longs = new AtomicLongArray(4);
        AtomicReference<Object> shared = new AtomicReference<>();
        check("atomics", n -> longs.getAndAdd(index(3), -n) + " " + longs.compareAndExchange(1, longs.get(index(3)), n) + shared.compareAndSet(OBJECTS[pick(8)], OBJECTS[pick(8)])
                + (shared.getAndSet(OBJECTS[pick(8)]) == null));
        ByteBuffer[] buffers = {ByteBuffer.allocate(16), ByteBuffer.allocateDirect(16).order(ByteOrder.LITTLE_ENDIAN)};
        check("buffers", n -> { ByteBuffer b = buffers[n & 1]; b.putLong(index(8), n * -0x123456789L).putFloat(index(12), n); return b.getShort(index(14)) + " " + b.getChar(3) + b.getDouble(index(8)) + b.get(index(15)); });
    }
}
