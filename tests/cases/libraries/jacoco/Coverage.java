import java.io.File;
import org.jacoco.core.analysis.*;
import org.jacoco.core.tools.ExecFileLoader;

public class Coverage {
    public static void main(String[] arguments) throws Exception {
        ExecFileLoader recording = new ExecFileLoader();
        recording.load(new File(arguments[0]));
        CoverageBuilder coverage = new CoverageBuilder();
        new Analyzer(recording.getExecutionDataStore(), coverage).analyzeAll(new File(arguments[1]));
        for (IClassCoverage type : coverage.getClasses())
            for (IMethodCoverage method : type.getMethods())
                System.out.println(method.getName() + " lines " + method.getLineCounter() + " branches " + method.getBranchCounter());
    }
}
