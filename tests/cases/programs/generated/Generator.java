import java.util.*;
import java.util.function.Supplier;

/** Prints a random, terminating Java program, whose output is a checksum for each method. Takes a seed and a method count. */
public class Generator {
    static final String PRELUDE = """
        public class Generated {
            interface Shape { int apply(int x); default long twice(long x) { return x * 2; } }
            static class Node implements Shape {
                int i; long l; float f; double d; byte b; char c; short s; boolean z; Node next; volatile int v;
                Node(int i) { this.i = i; }
                public int apply(int x) { return x + i; }
                synchronized int bump(int x) { return i += 100 / x; }
            }
            static class Twig extends Node { Twig(int i) { super(i); } public int apply(int x) { return x ^ i++; } }
            static final class Leaf extends Twig implements Comparable<Leaf> {
                Leaf(int i) { super(i); }
                public int apply(int x) { return x % i; }
                public long twice(long x) { return l += x; }
                public int compareTo(Leaf other) { return 0; }
            }
            record Pair(int first, double second, Node node) {}
            static int si; static long sl; static double sd; static Node sn;
            static Node make(int x) { return x % 61 == 0 ? null : x % 23 == 0 ? new Leaf(x >> 8) : x % 5 == 0 ? new Twig(x) : new Node(x); }
            static long many(int a, double b, long c, float d, Node e, int f, double g, Node h, float i, long j) {
                for (int k = f & 3; k > 0; k--) c += k;
                return a + (long) b + c + (int) d + (e == h ? 1 : 0) + f + (long) g + (long) i + j + (h == null ? 0 : h.i);
            }
            static int check(int x) { if (x % 97 == 0) throw new IllegalStateException(); return x; }
        """;
    static final String[] TYPES = {"int", "long", "float", "double"};
    static final String[] EDGES = {"0", "1", "-1", "2", "3", "7", "-8", "10", "31", "32", "63", "255", "1000", "65536", "Integer.MIN_VALUE", "Integer.MAX_VALUE"};

    final Random random;
    final Deque<String> labels = new ArrayDeque<>();
    int method, names;

    Generator(long seed) { random = new Random(seed); }

    String any(String... choices) { return choices[random.nextInt(choices.length)]; }

    @SafeVarargs
    final String one(Supplier<String>... choices) { return choices[random.nextInt(choices.length)].get(); }

    String local(String type) { return "" + type.charAt(0) + random.nextInt(type.equals("int") ? 6 : 3); }

    String node(int depth) {
        if (depth <= 0) return any("n0", "n1", "n2");
        return one(() -> node(0), () -> node(0), () -> node(0), () -> "make(" + number("int", depth - 1) + ")",
                () -> "new Node(" + number("int", depth - 1) + ")", () -> "nodes[" + index(depth - 1) + "]",
                () -> "(" + condition(depth - 1) + " ? " + node(depth - 1) + " : " + node(depth - 1) + ")",
                () -> random.nextInt(4) == 0 ? any("sn", node(0) + ".next", "((Twig) " + node(0) + ")") : node(0),
                () -> "new Pair(i0, d0, " + node(depth - 1) + ").node()");
    }

    String index(int depth) { return "(" + number("int", depth) + (random.nextInt(8) == 0 ? " >>> 1) % 9" : ") & 7"); }

    String place(String type, int depth) {
        String letter = type.substring(0, 1);
        return one(() -> local(type), () -> local(type), () -> local(type), () -> node(depth - 1) + "." + letter,
                () -> letter + "s[" + index(depth - 1) + "]",
                () -> switch (type) {
                    case "int" -> any("si", node(0) + "." + any("b", "c", "s", "v"), any("bs", "cs", "ss") + "[" + index(0) + "]");
                    case "float" -> local(type);
                    default -> "s" + letter;
                });
    }

    String literal(String type) {
        return switch (type) {
            case "int" -> random.nextBoolean() ? any(EDGES) : "" + random.nextInt();
            case "long" -> any("(long) " + any(EDGES), random.nextLong() + "L", "Long.MIN_VALUE", "0xFFFFFFFFL", random.nextInt(5000) + "L");
            default -> "(" + type + ") " + any("0.0", "-0.0", "1.5", "-3.25", "1e10", "1e19", "0.1", "7.0", "2.0", "Double.NaN");
        };
    }

    String number(String type, int depth) {
        if (depth <= 0) return random.nextInt(4) == 0 ? "(" + literal(type) + ")" : local(type);
        Supplier<String> operand = () -> number(type, depth - 1 - random.nextInt(2));
        boolean integer = type.equals("int") || type.equals("long");
        return "(" + one(() -> place(type, depth), () -> "(" + type + ") " + number(any(TYPES), depth - 1),
                () -> operand.get() + any(" + ", " - ", " * ") + operand.get(), () -> "-" + operand.get(),
                () -> operand.get() + (integer ? any(" & ", " | ", " ^ ", " << ", " >> ", " >>> ") : " + ") + operand.get(),
                () -> operand.get() + any(" / ", " % ") + one(operand, () -> "(" + literal(type) + ")", () -> "(" + literal(type) + ")"),
                () -> condition(depth - 1) + " ? " + operand.get() + " : " + operand.get(),
                () -> "Math." + any("min", "max") + "(" + operand.get() + ", " + operand.get() + ")",
                () -> call(type, depth - 1), () -> call(type, depth - 1)) + ")";
    }

    String call(String type, int depth) {
        Supplier<String> same = () -> number(type, depth);
        return switch (type) {
            case "int" -> one(() -> node(depth) + any(".apply(", ".bump(") + same.get() + ")",
                    () -> "((Shape) " + node(depth) + ").apply(" + same.get() + ")",
                    () -> any("(byte) ", "(char) ", "(short) ") + same.get(),
                    () -> any("check", "Math.abs", "Integer.bitCount", "Integer.reverseBytes", "Integer.numberOfLeadingZeros") + "(" + same.get() + ")",
                    () -> any("Long.numberOfTrailingZeros", "Long.signum", "Long.hashCode") + "(" + number("long", depth) + ")",
                    () -> "Float.floatToIntBits(" + number("float", depth) + ")",
                    () -> "Double.compare(" + number("double", depth) + ", d1)",
                    () -> "new Pair(" + same.get() + ", d1, n1).first()",
                    () -> "((Shape) x -> x * 3 + rounds).apply(" + same.get() + ")",
                    () -> "Integer.valueOf(" + same.get() + ").hashCode()");
            case "long" -> one(() -> node(depth) + ".twice(" + same.get() + ")",
                    () -> "Math.multiplyHigh(" + same.get() + ", l1)",
                    () -> "many(i0, d0, " + same.get() + ", f0, n0, i1, d1, " + node(depth) + ", f1, l1)",
                    () -> method == 0 || !labels.isEmpty() ? same.get() : "rounds > 0 ? m" + random.nextInt(method) + "(" + number("int", depth) + ", l0, d0, n0, 0) : 0");
            case "float" -> "Math.abs(" + same.get() + ")";
            default -> one(() -> "Math." + any("sqrt", "floor", "ceil", "rint", "abs") + "(" + same.get() + ")",
                    () -> "Math.fma(" + same.get() + ", d1, d2)", () -> "new Pair(i1, " + same.get() + ", n2).second()");
        };
    }

    String condition(int depth) {
        String type = any("int", "int", "long", "float", "double");
        return "(" + one(() -> number(type, depth) + any(" < ", " <= ", " == ", " != ", " > ", " >= ") + number(type, depth),
                () -> "(" + number("int", depth) + " & " + any("1", "3", "63", "1023") + ")" + any(" == 0", " != 0"),
                () -> node(depth) + any(" == null", " != n1", " instanceof Twig", " instanceof Leaf", " instanceof Comparable", ".z"),
                () -> depth <= 0 ? "zs[i0 & 7]" : condition(depth - 1) + any(" && ", " || ", " ^ !") + condition(depth - 1)) + ")";
    }

    String block(int depth) {
        StringBuilder text = new StringBuilder("{\n");
        for (int n = 1 + random.nextInt(3); n > 0; n--) text.append(depth > 0 && random.nextInt(3) > 0 ? compound(depth - 1) : simple()).append('\n');
        return text + "}";
    }

    String simple() {
        String type = any("int", "int", "long", "float", "double");
        Supplier<String> update = () -> place(type, 2) + any(" += ", " -= ", " *= ") + number(type, 3) + ";";
        return one(update, update, update, () -> local(type) + " = " + number(type, 3) + ";",
                () -> any("n1", "n2", "sn", node(0) + ".next", "nodes[" + index(1) + "]") + " = " + node(2) + ";",
                () -> any(node(0) + ".z", "zs[i1 & 7]") + " = " + condition(1) + ";",
                () -> one(() -> "System.arraycopy(is, i0 & 3, is, i1 & 3, " + any("4", "i2 & 3", "i2 % 7") + ");",
                        () -> "{ int t = i0; i0 = i1; i1 = i2; i2 = t; double u = d0; d0 = d1; d1 = u; }"),
                () -> "if " + condition(1) + (labels.isEmpty() ? " return i0 + l0;" : any(" break ", " continue ") + any(labels.toArray(String[]::new)) + ";"));
    }

    String compound(int depth) {
        return one(() -> "if " + condition(2) + block(depth) + (random.nextBoolean() ? " else " + block(depth) : ""),
                () -> loop(depth), () -> loop(depth), () -> cases(depth),
                () -> "try " + block(depth) + " catch (" + any("RuntimeException", "ArithmeticException", "NullPointerException", "IndexOutOfBoundsException")
                        + " e" + names++ + ") " + block(0) + (random.nextInt(4) == 0 ? " finally " + block(0) : ""),
                () -> "synchronized (" + node(1) + ") " + block(depth));
    }

    String loop(int depth) {
        String counter = "k" + names++;
        String bound = labels.isEmpty() ? any("rounds", "(i0 & 7)", "is.length") : any("(i1 & 3)", "2");
        labels.push("loop" + counter);
        String use = any("i3 += " + counter, "i4 ^= is[" + counter + " & 7]", bound.equals("is.length") ? "is[" + counter + "] += i5" : "l2 += " + counter);
        String text = labels.peek() + ": for (int " + counter + " = 0; " + counter + " < " + bound + "; " + counter + "++) { " + use + "; " + block(depth) + " }";
        labels.pop();
        return text;
    }

    String cases(int depth) {
        int step = random.nextBoolean() ? 1 : 37, count = 2 + random.nextInt(9);
        StringBuilder text = new StringBuilder("switch (" + number("int", 1) + " % " + (count + 1) * step + ") {\n");
        for (int n = -1; n < count; n++) text.append("case " + n * step + ": " + block(count > 4 ? 0 : depth) + (random.nextInt(4) > 0 ? " break;\n" : "\n"));
        return text + "default: " + block(0) + "}";
    }

    String method() {
        return "static long m" + method + "(int i0, long l0, double d0, Node n0, int rounds) {\n" + """
            int i1 = i0 * 31 + 7, i2 = i0 >> 3, i3 = 1, i4 = -i0, i5 = 5; long l1 = l0 ^ i0, l2 = 3; float f0 = i0, f1 = 0.5f, f2 = (float) d0;
            double d1 = l0, d2 = 2; Node n1 = new Node(i1), n2 = n0;
            int[] is = {1, 2, 3, i0, 5, 6, 7, i1}; long[] ls = new long[8]; float[] fs = new float[8]; double[] ds = new double[8];
            byte[] bs = new byte[8]; char[] cs = new char[8]; short[] ss = new short[8]; boolean[] zs = new boolean[8];
            Node[] nodes = i0 % 41 == 0 ? new Twig[8] : new Node[] {n0, n1, n0, n1, n1, n0, n1, n1};
            try\s""" + block(3) + " catch (" + any("RuntimeException", "ArithmeticException", "ArrayStoreException") + " e) { i5 += e.getClass().getName().length(); }\n" + """
            return i0 + i1 * 3L + i2 * 5L + i3 + i4 + i5 + l0 + l1 + l2 + Float.hashCode(f0 + f1) + Float.hashCode(f2) + Double.hashCode(d0) + Double.hashCode(d1 - d2)
                + is[i0 & 7] + ls[i1 & 7] + (long) fs[i2 & 7] + (long) ds[i0 & 7] + bs[i0 & 7] + cs[i1 & 7] + ss[i2 & 7]
                + (n1 == null ? 0 : n1.i + n1.l + (long) n1.d + (long) n1.f + n1.b + n1.c + n1.s + n1.v + (n1.z ? 1 : 0));
            }
            """;
    }

    public static void main(String[] args) {
        Generator generator = new Generator(Long.parseLong(args[0]));
        StringBuilder program = new StringBuilder(PRELUDE), calls = new StringBuilder();
        int count = Integer.parseInt(args[1]);
        for (; generator.method < count; generator.method++) {
            program.append(generator.method());
            calls.append("case " + generator.method + " -> m" + generator.method + "(x, x * 0x9E3779B97F4AL, x / 16.0, make(x + 1), rounds);\n");
        }
        System.out.println(program + "static long call(int which, int x, int rounds) { return switch (which) {\n" + calls + "default -> 0; }; }\n" + """
                public static void main(String[] args) {
                    for (int which = 0; which < %d; which++) {
                        long sum = 0;
                        var inputs = new java.util.Random(which);
                        for (int n = 0, calls = Integer.parseInt(args[0]); n < calls; n++) {
                            // Tame inputs come first, so that compiled code meets the others unprepared.
                            int x = n < calls / 3 ? 1 + n %% 3 : inputs.nextInt() >> inputs.nextInt(32);
                            try {
                                sum = sum * 31 + call(which, x, n %% 500 == 1 ? 3000 : 3);
                            } catch (RuntimeException e) {
                                sum += e.getClass().getName().length();
                            }
                        }
                        System.out.println("m" + which + " " + (sum + si + sl + Double.hashCode(sd)));
                    }
                }
            }""".formatted(count));
    }
}
