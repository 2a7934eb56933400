/** Makes the JNI mistake that its argument names. */
public class Misuse {
    static int shared;
    int own;

    int get(Object unused) {
        return own;
    }

    static native void keep(Object object);

    native void commit(String mistake, int[] ints);

    public static void main(String[] args) {
        System.loadLibrary("misuse");
        keep(new Object());
        new Misuse().commit(args[0], new int[4]);
    }
}
