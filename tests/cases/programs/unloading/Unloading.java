import java.lang.invoke.*;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

public class Unloading {
    public interface Shared extends IntUnaryOperator {}
    public abstract static class Base { public int bias() { return 1; } }

    public interface PluginFace extends IntSupplier {}
    public record PluginValue(int amount, String name) {}

    public static class Plugin extends Base implements Shared, PluginFace {
        static final PluginValue CONSTANT = new PluginValue(3, "three");
        static final MethodHandle HANDLE;
        static {
            try {
                HANDLE = MethodHandles.lookup().findStatic(Plugin.class, "twice", MethodType.methodType(int.class, int.class));
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }

        static int twice(int n) { return n * 2; }
        @Override public int bias() { return CONSTANT.amount(); }
        @Override public int getAsInt() { return ("#" + CONSTANT.name() + bias()).length(); }

        @Override public int applyAsInt(int n) {
            if (n < 0) throw new IllegalStateException();
            IntUnaryOperator step = x -> x + bias();
            try {
                return step.applyAsInt((int) HANDLE.invokeExact(n)) + (n % 64 == 0 ? ((PluginFace) this).getAsInt() : 0);
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        }
    }

    static byte[] bytes(String name) {
        try (var in = Unloading.class.getResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (java.io.IOException e) {
            throw new AssertionError(e);
        }
    }

    /** Defines the plug-in's classes itself, or leaves them to another such loader that is not its parent. */
    static class Own extends ClassLoader {
        static final Map<String, byte[]> FILES = new ConcurrentHashMap<>();
        Own delegate;

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("Unloading$Plugin")) return super.loadClass(name, resolve);
            if (delegate != null && name.endsWith("Value")) return Class.forName(name, false, delegate);
            Class<?> known = findLoadedClass(name);
            byte[] file = FILES.computeIfAbsent(name, Unloading::bytes);
            return known != null ? known : defineClass(name, file, 0, file.length);
        }
    }

    public static class Hidden extends Base implements Shared {
        @Override public int applyAsInt(int n) { return n ^ bias(); }
    }

    static long drive(Shared shared, int times) {
        long sum = shared instanceof Base base ? base.bias() : 0;
        for (int i = 0; i < times; i++) sum += shared.applyAsInt(i);
        return sum;
    }

    static long churn(int rounds, Queue<WeakReference<Object>> dropped) throws Exception {
        long sum = 0;
        Shared[] kept = new Shared[3];
        Throwable[] traces = new Throwable[3];
        byte[] hiddenFile = bytes("Unloading$Hidden");
        for (int n = 0; n < rounds; n++) {
            Own loader = new Own();
            if (n % 3 == 0) loader.delegate = new Own();
            Shared plugin = (Shared) loader.loadClass("Unloading$Plugin").getConstructor().newInstance();
            Class<?> hidden = MethodHandles.lookup().defineHiddenClass(hiddenFile, true).lookupClass();
            sum += drive(plugin, n % 16 == 0 ? 30_000 : 70) + drive((Shared) hidden.getConstructor().newInstance(), n % 32 == 0 ? 30_000 : 5);
            if (n % 10 == 0) sum += drive((Shared) Proxy.newProxyInstance(loader, new Class<?>[] {Shared.class}, (p, m, a) -> a[0]), 40);
            loader.delegate = null; // The classes that it gave must stay all the same.

            int turn = n / 20 % 3;
            if (n % 20 == 0) {
                if (kept[turn] != null) sum += drive(kept[turn], 200);
                kept[turn] = plugin;
            } else if (n % 20 == 1) {
                if (traces[turn] != null) sum += traces[turn].getStackTrace()[0].getClassName().length();
                try { plugin.applyAsInt(-1); } catch (IllegalStateException e) { traces[turn] = e; }
            }
            if (n % 25 == 0) System.gc();
            if (n % 50 == 7) Thread.getAllStackTraces();
            if (n < 200) dropped.addAll(List.of(new WeakReference<>(loader), new WeakReference<>(hidden)));
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Queue<WeakReference<Object>> dropped = new ConcurrentLinkedQueue<>();
        ExecutorService pool = Executors.newFixedThreadPool(3);
        Callable<Long> task = () -> churn(Integer.parseInt(args[0]), dropped);
        for (Future<Long> result : pool.invokeAll(List.of(task, task, task))) System.out.println(result.get());
        pool.shutdown();
        System.gc();
        System.out.println("most are gone: " + (dropped.stream().filter(one -> !one.refersTo(null)).count() < dropped.size() / 5));
        System.out.println("and counted: " + (ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() > dropped.size() / 2));
    }
}
