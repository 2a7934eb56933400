public class Callee {
    static int add(int a, int b) { return a + b; }
    int increment(int a) { return a + 1; }
    static String same(String text) { return text; }

    static native int byFunction(int a);
    static native int byLambda(int a);

    static int callFunction(int times) {
        int sum = 0;
        for (int i = 0; i < times; i++) sum += byFunction(i);
        return sum;
    }

    static int callLambda(int times) {
        int sum = 0;
        for (int i = 0; i < times; i++) sum += byLambda(i);
        return sum;
    }
}
