import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.instrument.*;
import java.lang.invoke.*;
import java.nio.file.*;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.function.*;
import java.util.jar.JarFile;

public class Agents {
    static final Instrumentation tool = Agent.first;
    static Path data;

    static class Greeting {
        static String text() { return "aaaa"; }
    }

    record Replacer(String target, String from, String to) implements ClassFileTransformer {
        @Override
        public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
            return target.equals(name) ? replace(file, from, to) : null;
        }
    }

    static byte[] replace(byte[] file, String from, String to) {
        return new String(file, ISO_8859_1).replace(from, to).getBytes(ISO_8859_1);
    }

    static void show(Object... values) { System.out.println(Arrays.toString(values)); }

    static byte[] variant(String name) throws Exception { return Files.readAllBytes(data.resolve(name + "/Subject.class")); }

    static void redefine(byte[] file) {
        try {
            tool.redefineClasses(new ClassDefinition(Subject.class, file));
        } catch (Exception | LinkageError e) {
            show(e);
        }
    }

    static void transformations() throws Exception {
        var passing = new Replacer("Agents$Greeting", "bbbb", "cccc");
        tool.addTransformer(passing, true);
        tool.addTransformer(new Replacer("Agents$Greeting", "aaaa", "bbbb"));
        show(Greeting.text());
        tool.removeTransformer(passing);
        tool.retransformClasses(Greeting.class);
        show(Greeting.text());

        tool.addTransformer(new Replacer("java/util/Optional", "Optional.empty", "Optional.EMPTY"), true);
        show(Optional.empty());
        tool.retransformClasses(Optional.class);
        show(Optional.empty());
    }

    static void queries() throws Exception {
        Runnable lambda = () -> {};
        for (Class<?> type : List.of(String.class, int.class, int[].class, lambda.getClass()))
            show(tool.isModifiableClass(type), List.of(tool.getAllLoadedClasses()).contains(type));
        show(List.of(tool.getInitiatedClasses(null)).contains(Agents.class),
            List.of(tool.getInitiatedClasses(Agents.class.getClassLoader())).containsAll(List.of(Agents.class, List.class)));
        show(tool.getObjectSize(new long[101]) - tool.getObjectSize(new long[1]));

        tool.appendToBootstrapClassLoaderSearch(new JarFile(data.resolve("boot.jar").toFile()));
        tool.appendToSystemClassLoaderSearch(new JarFile(data.resolve("late.jar").toFile()));
        for (String name : List.of("Early", "Boot", "Late"))
            show(name, Class.forName(name).getClassLoader() == null, ClassLoader.getSystemResource(name + ".class") != null);

        tool.redefineModule(Object.class.getModule(), Set.of(), Map.of(),
            Map.of("java.lang", Set.of(Agents.class.getModule())), Set.of(), Map.of());
        show(String.class.getDeclaredField("value").trySetAccessible());
    }

    static long hot(Subject subject, IntSupplier supplier) {
        long sum = 0;
        for (int i = 0; i < 100; i++) {
            Subject.nothing();
            sum += Subject.constant() + subject.side() + supplier.getAsInt();
        }
        return sum;
    }

    static void run(Subject subject) {
        Set<Long> sums = new TreeSet<>();
        for (int i = 0; i < 5000; i++) sums.add(hot(subject, subject));
        show(sums, Subject.calls, subject, subject.lambda().get(), new Subject().side());
    }

    static void redefinitions() throws Throwable {
        byte[] first = ClassLoader.getSystemResourceAsStream("Subject.class").readAllBytes(), second = variant("second");
        Subject subject = new Subject();
        Supplier<String> lambda = subject.lambda();
        var reflected = Subject.class.getDeclaredMethod("constant");
        MethodHandle handle = MethodHandles.lookup().unreflect(reflected);
        Thread spinner = new Thread(() -> {
            while (Subject.constant() != 2000) Thread.onSpinWait();
        });
        spinner.start();
        run(subject);

        show(Subject.around(() -> redefine(second)));
        spinner.join();
        run(subject);
        show(lambda.get(), reflected.invoke(null), (int) handle.invokeExact());
        System.gc();
        show(Subject.around(() -> redefine(first)));
        run(subject);

        for (String name : List.of("field", "added", "deleted", "modifiers", "supertypes", "final", "nest"))
            redefine(variant(name));
        redefine(Arrays.copyOf(second, 100));
        redefine(replace(second, "Subject", "Subjekt"));
        redefine(replace(second, "\u0011\u0007\u00d0\u00ac", "\u0011\u0007\u00d0\u00b0")); // Returns 2000 as a reference.
        run(subject);
    }

    public static void main(String[] arguments) throws Throwable {
        data = Path.of(arguments[0]);
        transformations();
        queries();
        redefinitions();
    }
}
