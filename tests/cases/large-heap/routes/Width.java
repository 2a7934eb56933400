import java.util.concurrent.ConcurrentHashMap;
import sun.misc.Unsafe;

/** Reports how wide references are, and uses them. With an argument, it has a child JVM with that option do so. */
public class Width {
    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            String java = System.getProperty("java.home") + "/bin/java";
            var child = new ProcessBuilder(java, args[0], "-cp", System.getProperty("java.class.path"), "Width");
            System.exit(child.inheritIO().start().waitFor());
        }
        // This map reaches its table through Unsafe.
        var map = new ConcurrentHashMap<Integer, String>();
        for (int i = 0; i < 200_000; i++) map.merge(i % 50_000, "x" + i, String::concat);
        System.gc();
        System.out.println(Unsafe.ARRAY_OBJECT_INDEX_SCALE + " " + (Runtime.getRuntime().maxMemory() > 32L << 30) + " "
                + map.hashCode());
    }
}
