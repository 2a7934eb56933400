import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;
import java.util.function.*;

/** Method handles, variable handles and call sites, with the JDK's own consistency assertions on. */
public class Invoke {
    interface Action {
        Object run() throws Throwable;
    }

    interface Named {
        String name();
        default String greeting() { return "hello " + name(); }
    }

    abstract static class Base implements Named {
        static long total = 5;
        int count;

        String describe() { return "base"; }
        final String fixed() { return "fixed"; }
    }

    static class Middle extends Base {
        public String name() { return "middle"; }
        String describe() { return "middle"; }
    }

    static class Leaf extends Middle {
        static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

        String describe() { return "leaf"; }
    }

    record Pair(int first, String second) {}

    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MethodType TEXT = methodType(String.class);

    static double mix(byte a, long b, float c, String d) { return a + b + c + d.length(); }

    public static void main(String[] args) throws Throwable {
        Leaf leaf = new Leaf();
        MethodHandle mix = LOOKUP.findStatic(
            Invoke.class, "mix", methodType(double.class, byte.class, long.class, float.class, String.class));
        show("exact", () -> (double) mix.invokeExact((byte) -1, 1L << 40, 0.5f, "four"));
        show("converted", () -> mix.invoke(Byte.valueOf((byte) 1), 2, 3, "x"));
        show("wrong type", () -> (int) mix.invokeExact());
        show("bound", () -> MethodHandles.insertArguments(mix, 1, 7L, 2f).invokeWithArguments((byte) 1, ""));

        for (String name : List.of("describe", "fixed", "name", "greeting", "absent"))
            show(name, () -> call(LOOKUP.findVirtual(Base.class, name, TEXT), leaf));
        show("interface", () -> call(LOOKUP.findVirtual(Named.class, "greeting", TEXT), leaf));
        show("Object's", () -> LOOKUP.findVirtual(CharSequence.class, "hashCode", methodType(int.class)).invoke("a"));
        show("special", () -> Leaf.LOOKUP.findSpecial(Base.class, "describe", TEXT, Leaf.class).invoke(leaf));
        show("unreflected", () -> call(LOOKUP.unreflect(Base.class.getDeclaredMethod("describe")), leaf));
        show("not static", () -> LOOKUP.findStatic(Base.class, "describe", TEXT));
        show("private", () -> LOOKUP.findGetter(String.class, "value", byte[].class) != null);
        show("constructor", () -> LOOKUP.findConstructor(Pair.class, methodType(void.class, int.class, String.class)).invoke(1, "b"));
        show("caller", () -> LOOKUP.findStatic(Class.class, "forName", methodType(Class.class, String.class)).invoke("Invoke"));
        show("reflective", () -> MethodHandle.class.getMethod("invoke", Object[].class).invoke(mix, (Object) null));

        show("static field", () -> LOOKUP.findStaticGetter(Base.class, "total", long.class).invoke());
        show("record field", () -> LOOKUP.findSetter(Pair.class, "first", int.class));
        VarHandle count = LOOKUP.findVarHandle(Leaf.class, "count", int.class);
        show("variable", () -> count.compareAndSet(leaf, 0, 4) + " " + count.getAndAdd(leaf, 2) + " " + leaf.count);

        MutableCallSite site = new MutableCallSite(MethodHandles.constant(String.class, "before"));
        MethodHandle invoker = site.dynamicInvoker();
        show("site", () -> invoker.invoke());
        site.setTarget(MethodHandles.constant(String.class, "after"));
        show("site", () -> invoker.invoke());

        Function<Named, String> greeting = Named::greeting;
        IntFunction<long[]> maker = long[]::new;
        show("references", () -> greeting.apply(leaf) + maker.apply(2).length + new Pair(1, "a").equals(new Pair(1, "a")));
    }

    static String call(MethodHandle handle, Object receiver) throws Throwable {
        return handle.invoke(receiver) + " by " + LOOKUP.revealDirect(handle);
    }

    static void show(String label, Action action) {
        Object outcome;
        try {
            outcome = action.run();
        } catch (Throwable thrown) {
            outcome = thrown.getClass() + " <- " + (thrown.getCause() == null ? null : thrown.getCause().getClass());
        }
        System.out.println(label + ": " + outcome);
    }
}
