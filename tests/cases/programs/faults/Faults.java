import java.io.RandomAccessFile;
import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import sun.misc.Unsafe;

public class Faults {
    static long sink;

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "survive" -> {
                attempt("array of over 4 GB", () -> sink = new long[(1 << 29) + 1].length);
                attempt("the same by reflection", () -> Array.newInstance(long.class, (1 << 29) + 1));
                truncateMapping();
            }
            case "exhaust" -> attempt("caught", () -> sink = new byte[64 << 20].length);
            default -> {
                Field field = Unsafe.class.getDeclaredField("theUnsafe");
                field.setAccessible(true);
                Unsafe unsafe = (Unsafe) field.get(null);
                long valid = unsafe.allocateMemory(4);
                for (int i = Integer.parseInt(args[1]); i > 0; i--) poke(unsafe, valid);
                poke(unsafe, 0);
            }
        }
    }

    static void poke(Unsafe unsafe, long address) { unsafe.putInt(address, 0); }

    static void touch(ByteBuffer buffer, int at) {
        buffer.putInt(at, buffer.getShort(at) + buffer.get(at) + (int) buffer.getDouble(at));
        sink += buffer.getLong(at);
    }

    static void truncateMapping() throws Exception {
        try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
            ByteBuffer mapped = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 1 << 16);
            file.setLength(4096);
            attempt("read", () -> mapped.get(8192));
            attempt("write", () -> mapped.put(8192, (byte) 1));
            attempt("copy", () -> mapped.get(0, new byte[1 << 16]));
            for (int i = 0; i < 200_000; i++) touch(mapped, 0);
            attempt("compiled", () -> touch(mapped, 8192));
            file.setLength(1 << 16);
            attempt("grown again", () -> mapped.put(8192, (byte) 7));
            file.seek(8192);
            System.out.println(file.read());
        }
    }

    static void attempt(String label, Runnable action) {
        try {
            action.run();
            System.gc(); // The error for a fault may come late.
            System.out.println(label + ": done");
        } catch (VirtualMachineError e) {
            System.out.println(label + ": " + e.getClass().getName());
        }
    }
}
