import java.lang.reflect.Field;
import java.nio.*;
import java.util.Arrays;
import sun.misc.Unsafe;

/** Unsafe's accesses to fields, arrays and native memory. */
public class RawAccess {
    static class Cell {
        static Object shared = "static";
        static long counter = 3;
        byte small = -1;
        char letter = '\uffee';
        int number = 1;
        double real = 0.25;
        Object link;
    }

    static Unsafe unsafe;

    public static void main(String[] args) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        unsafe = (Unsafe) instance.get(null);
        fields();
        memory();
        instances();
        parking();
    }

    static long offset(String name) throws Exception {
        return unsafe.objectFieldOffset(Cell.class.getDeclaredField(name));
    }

    static void fields() throws Exception {
        Cell cell = new Cell();
        print(unsafe.getByte(cell, offset("small")), (int) unsafe.getCharVolatile(cell, offset("letter")));
        unsafe.putDoubleVolatile(cell, offset("real"), -unsafe.getDouble(cell, offset("real")));
        print(cell.real, unsafe.compareAndSwapInt(cell, offset("number"), 0, 5), unsafe.getAndAddInt(cell, offset("number"), 2));
        print(unsafe.compareAndSwapObject(cell, offset("link"), null, new StringBuilder("young")));
        System.gc();
        print(unsafe.getAndSetObject(cell, offset("link"), "next"), cell.link, cell.number);

        Field shared = Cell.class.getDeclaredField("shared"), counter = Cell.class.getDeclaredField("counter");
        unsafe.getAndAddLong(unsafe.staticFieldBase(counter), unsafe.staticFieldOffset(counter), 1L << 33);
        print(unsafe.getObject(unsafe.staticFieldBase(shared), unsafe.staticFieldOffset(shared)), Cell.counter);

        String[] words = {"a", "b", "c"};
        print(unsafe.getObject(words, Unsafe.ARRAY_OBJECT_BASE_OFFSET + 2L * Unsafe.ARRAY_OBJECT_INDEX_SCALE));
    }

    static void memory() {
        long address = unsafe.allocateMemory(16);
        unsafe.setMemory(address, 16, (byte) 1);
        unsafe.putLong(address + 1, 0x0807060504030201L);
        address = unsafe.reallocateMemory(address, 1 << 20);
        unsafe.copyMemory(address, address + 2, 8);
        byte[] bytes = new byte[12];
        unsafe.copyMemory(null, address, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, bytes.length);
        unsafe.freeMemory(address);
        print(bytes);

        ByteBuffer direct = ByteBuffer.allocateDirect(64).order(ByteOrder.BIG_ENDIAN);
        direct.asIntBuffer().put(new int[] {1, 2, 3, 4, 5, 6, 7, 8});
        short[] shorts = new short[16];
        long[] longs = new long[4];
        direct.asShortBuffer().get(shorts);
        direct.asLongBuffer().get(longs);
        print(shorts, longs);
    }

    static void instances() {
        for (Class<?> type : new Class<?>[] {Cell.class, Number.class, Runnable.class, int[].class, int.class, Class.class}) {
            try {
                print(((Cell) unsafe.allocateInstance(type)).number);
            } catch (Exception refused) {
                print(refused);
            }
        }
    }

    static void parking() {
        unsafe.unpark(new Thread());
        unsafe.unpark(Thread.currentThread());
        unsafe.park(false, Long.MAX_VALUE);
        unsafe.park(false, -1);
        unsafe.park(false, 1000);
        unsafe.park(true, 0);
        unsafe.park(true, System.currentTimeMillis() + 2);
        Thread.currentThread().interrupt();
        unsafe.park(true, Long.MAX_VALUE);
        print(Thread.interrupted());
    }

    static void print(Object... values) {
        System.out.println(Arrays.deepToString(values));
    }
}
