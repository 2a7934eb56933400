import java.lang.instrument.Instrumentation;

public class Agent {
    static Instrumentation first;

    public static void premain(String options, Instrumentation given) {
        System.out.println("premain " + options + " " + given.isRedefineClassesSupported() + " "
            + given.isRetransformClassesSupported());
        if (first == null) first = given;
    }

    public static void agentmain(String options, Instrumentation given) { premain("by the launcher", given); }

    public static void main(String[] arguments) throws Exception {
        first.retransformClasses(java.util.Arrays.stream(first.getAllLoadedClasses()).filter(first::isModifiableClass).toArray(Class<?>[]::new));
        first.retransformClasses(StackWalker.class, Class.forName("java.lang.StackStreamFactory$AbstractStackWalker"));
        report();
    }

    static void report() {
        System.out.println(StackWalker.getInstance().<Object>walk(frames -> frames.findFirst()) + " " + new Throwable().getStackTrace()[0]);
    }
}
