import static net.bytebuddy.matcher.ElementMatchers.*;

import java.lang.instrument.Instrumentation;
import java.util.UUID;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.agent.builder.AgentBuilder;
import net.bytebuddy.agent.builder.AgentBuilder.RedefinitionStrategy;
import net.bytebuddy.asm.Advice;

public class Weaving {
    static class Loaded {
        @Override public String toString() { return "loaded"; }
    }

    static class Fresh {
        @Override public String toString() { return "fresh"; }
    }

    static class Brackets {
        @Advice.OnMethodExit
        static void exit(@Advice.Return(readOnly = false) String result) { result = "<".concat(result).concat(">"); }
    }

    static void show(Object value) {
        long length = 0;
        for (int i = 0; i < 100_000; i++) length += value.toString().length();
        System.out.println(value + " " + length);
    }

    public static void main(String[] arguments) throws Exception {
        Instrumentation tool = ByteBuddyAgent.getInstrumentation();
        show(new Loaded());
        show(new UUID(1, 2));
        var woven = new AgentBuilder.Default().disableClassFormatChanges().with(RedefinitionStrategy.RETRANSFORMATION)
            .with(AgentBuilder.Listener.StreamWriting.toSystemOut().withErrorsOnly()).ignore(none())
            .type(namedOneOf("Weaving$Loaded", "Weaving$Fresh", "java.util.UUID"))
            .transform((builder, type, loader, module, domain) -> builder.visit(Advice.to(Brackets.class).on(isToString())))
            .installOn(tool);
        Object[] values = {new Loaded(), new Fresh(), new UUID(1, 2)};
        for (Object value : values) show(value);
        woven.reset(tool, RedefinitionStrategy.RETRANSFORMATION);
        for (Object value : values) show(value);

        // Nothing may break when every boot class gets new code under the running program.
        tool.retransformClasses(java.util.Arrays.stream(tool.getAllLoadedClasses())
            .filter(type -> type.getClassLoader() == null && tool.isModifiableClass(type)).toArray(Class<?>[]::new));
        new AgentBuilder.Default().disableClassFormatChanges().with(RedefinitionStrategy.REDEFINITION)
            .type(named("Weaving$Fresh"))
            .transform((builder, type, loader, module, domain) -> builder.visit(Advice.to(Brackets.class).on(isToString())))
            .installOn(tool);
        for (Object value : values) show(value);
    }
}
