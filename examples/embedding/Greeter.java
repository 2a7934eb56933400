public record Greeter(String greeting) {
    static native String marks(int count);

    public String greet(String name, int excitement) {
        return greeting + ", " + name + marks(excitement);
    }
}
