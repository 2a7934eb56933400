import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What scripts/run runs when given no arguments. The JDK's compiler, itself on jvmkit, compiles it first. */
public class Hello {
    public static void main(String[] args) {
        System.out.println("Hello from " + System.getProperty("java.vm.name") + ", on the class library of Java "
                + System.getProperty("java.version") + ".");
        System.out.println(IntStream.range(2, 50)
                .filter(Hello::isPrime)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(" ", "The primes below 50: ", "")));
    }

    static boolean isPrime(int number) {
        return IntStream.range(2, number).noneMatch(divisor -> number % divisor == 0);
    }
}
