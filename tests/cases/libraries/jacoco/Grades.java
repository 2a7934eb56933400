import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

public class Grades {
    static String grade(int score) {
        if (score < 0)
            throw new IllegalArgumentException("negative");
        return switch (score / 25) {
            case 0 -> "poor";
            case 1, 2 -> "fair";
            case 3 -> "good";
            default -> "impossible";
        };
    }

    static int unused(int value) { return value > 0 ? value : -value; }

    public static void main(String[] arguments) {
        Object counts = IntStream.range(0, 100_000).mapToObj(i -> grade(i % 100))
            .collect(Collectors.groupingBy(name -> name, TreeMap::new, Collectors.counting()));
        System.out.println(counts);
    }
}
