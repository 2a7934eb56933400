public class Greeter {
    private final String greeting;

    public Greeter(String greeting) { this.greeting = greeting; }

    static native String marks(int count);

    public String greet(String name, int excitement) {
        return greeting + ", " + name + marks(excitement);
    }
}
