import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

/** Core reflection: members, nesting, annotations, calls, arrays and stack walks. */
public class Reflection {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Note {
        String text() default "none";
        long number() default 1L << 40;
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Checked {}

    sealed interface Shape permits Point, Empty {
        default String kind() { return "shape"; }
    }

    record Point(@Note(text = "x") int x, List<@Checked String> names) implements Shape {}

    private static final class Empty implements Shape {
        public String kind() { return "empty"; }
    }

    static class Sample<T extends Comparable<T>> {
        static final int LIMIT = 7;
        protected volatile long count;
        @Checked T item;

        Sample() {}
        Sample(int count) { this.count = 10 / count; }

        @Note(number = 3)
        static double sum(@Note long a, float b, double c) throws java.io.IOException { return a + b + c; }
        private char next(char c) { return ++c; }
    }

    static class Broken {
        static int value = Integer.parseInt("?");
        static void touch() {}
    }

    public static void main(String[] args) throws Exception {
        members();
        nesting();
        calls();
        arrays();
        walks(40);
    }

    static void members() throws Exception {
        sorted(Sample.class.getDeclaredFields());
        sorted(Sample.class.getDeclaredMethods());
        sorted(Sample.class.getDeclaredConstructors());
        sorted(int[].class.getDeclaredMethods());
        sorted(int[].class.getInterfaces());
        Method sum = Sample.class.getDeclaredMethod("sum", long.class, float.class, double.class);
        show("interned", () -> sum.getName() == "sum");
        show("note", () -> sum.getAnnotation(Note.class).number() + " " + sum.getAnnotation(Note.class).text());
        show("parameter notes", () -> sum.getParameterAnnotations()[0].length);
        show("type use", () -> Sample.class.getDeclaredField("item").getAnnotatedType());
        show("bounds", () -> Sample.class.getTypeParameters()[0].getBounds());
        show("parameters", () -> Point.class.getDeclaredConstructors()[0].getParameters());
        for (RecordComponent part : Point.class.getRecordComponents())
            show(part.getName(), () -> part.getAnnotatedType() + " " + part.getAccessor() + part.getAnnotations().length);
        show("record field", () -> {
            Field x = Point.class.getDeclaredField("x");
            x.setAccessible(true);
            x.setInt(new Point(1, null), 2);
            return "written";
        });
    }

    static void nesting() {
        class Local {}
        Object anonymous = new Object() {};
        for (Class<?> type : List.of(Empty.class, Empty[][].class, Local.class, anonymous.getClass(), int.class, Shape.class))
            show(type.getName(), () -> new Object[] {
                type.getModifiers(), type.getSimpleName(), type.getDeclaringClass(), type.getEnclosingMethod(),
                type.getNestHost(), type.getPermittedSubclasses(), type.isRecord()});
        sorted(Reflection.class.getDeclaredClasses());
        sorted(Local.class.getNestMembers());
    }

    static void calls() throws Exception {
        Method sum = Sample.class.getDeclaredMethod("sum", long.class, float.class, double.class);
        Method next = Sample.class.getDeclaredMethod("next", char.class);
        Method kind = Shape.class.getMethod("kind");
        show("widening", () -> sum.invoke(null, 'a', (byte) -2, 1.5f));
        show("narrowing", () -> sum.invoke(null, 1.0, 1f, 1.0));
        show("not a box", () -> sum.invoke(null, "1", 1f, 1.0));
        show("null primitive", () -> sum.invoke(null, null, 1f, 1.0));
        show("count", () -> sum.invoke(null, 1L));
        show("private", () -> next.invoke(new Sample<String>(), 'a'));
        show("byte to char", () -> next.invoke(new Sample<String>(), (byte) 1));
        show("receiver", () -> next.invoke("text", 'a'));
        show("selected", () -> kind.invoke(new Empty()) + " " + kind.invoke(new Point(0, null)));
        show("constructed", () -> Sample.class.getDeclaredConstructor(int.class).newInstance(2).count);
        show("constructor throws", () -> Sample.class.getDeclaredConstructor(int.class).newInstance(0));
        show("initializer throws", () -> Broken.class.getDeclaredMethod("touch").invoke(null));
        show("generated accessor", () -> {
            double total = 0;
            for (int i = 0; i < 40; i++)
                total += (Double) sum.invoke(null, i, i, i);
            return total;
        });
    }

    static void arrays() {
        long[] longs = new long[2];
        show("widened", () -> { Array.setChar(longs, 0, 'a'); Array.set(longs, 1, -3); return longs; });
        show("as float", () -> Array.getFloat(longs, 1) + " " + Array.get(longs, 0) + " " + Array.getLength(longs));
        show("as int", () -> Array.getInt(longs, 0));
        show("bounds", () -> Array.get(longs, 2));
        show("not an array", () -> Array.getLength("text"));
        show("of references", () -> Array.getInt(new Integer[] {1}, 0));
        show("store check", () -> { Array.set(new String[1], 0, 1); return "stored"; });
        show("dimensions", () -> Array.newInstance(int[].class, 2, 1));
        show("negative", () -> Array.newInstance(String.class, 0, -1));
        show("void", () -> Array.newInstance(void.class, 1));
        show("too deep", () -> Array.newInstance(int[].class, new int[255]));
    }

    static void walks(int depth) {
        if (depth > 0) {
            walks(depth - 1);
            return;
        }
        StackWalker walker = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
        show("depth", () -> walker.walk(frames -> frames.count()));
        show("frames", () -> walker.walk(frames -> frames.limit(3).map(f -> f + f.getDescriptor()).toList()));
        show("caller", () -> walker.getCallerClass());
    }

    static void sorted(Object[] items) {
        Arrays.stream(items).map(Object::toString).sorted().forEach(System.out::println);
    }

    static void show(String label, Callable<Object> action) {
        Object outcome;
        try {
            outcome = action.call();
        } catch (Throwable thrown) {
            outcome = thrown + " <- " + thrown.getCause();
        }
        System.out.println(label + ": " + Arrays.deepToString(new Object[] {outcome}));
    }
}
