#include <jvmkit/embed.hpp>

#include <catch2/catch.hpp>

#include <atomic>
#include <stdexcept>
#include <thread>

namespace jvmkit::embed {
namespace {

template <class Value>
Value must(result<Value, java_exception> returned) {
    if (!returned)
        FAIL(returned.error().describe());
    return std::move(*returned);
}

template <class Value>
std::string thrown_by(const result<Value, java_exception>& returned) {
    return returned ? "nothing" : returned.error().describe();
}

class_ref guest() {
    static const result<vm> java = [] {
        CHECK_FALSE(vm::create({"-Xnonsense"}));
        CHECK_FALSE(vm::create({"-Djava.home=/no/such/jdk"}));
        return vm::create({"-Xmx16m", "-Djava.home=" JVMKIT_TEST_JDK, "-Djava.class.path=" JVMKIT_TEST_CLASSES});
    }();
    REQUIRE(java);
    return must(find_class("Guest"));
}

TEST_CASE("a process has one VM, which is jvmkit") {
    guest();
    const class_ref system = must(find_class("java.lang.System"));
    CHECK(must(system.call_static<std::string>("getProperty", "java.vm.name")).starts_with("jvmkit"));
    CHECK(vm::create().error().message == "this process has already created a VM");
}

TEST_CASE("every primitive type reaches Java") {
    CHECK(must(guest().call_static<std::string>("all", true, std::int8_t{-1}, u'x', short{-2}, 3, 1L << 40, 0.5F,
                                                0.25)) == "[true, -1, x, -2, 3, 1099511627776, 0.5, 0.25]");
}

TEST_CASE("strings cross as UTF-8") {
    const std::string text("é\0😀", 7);
    CHECK(must(guest().call_static<int>("codePoints", text)) == 3);
    CHECK(must(guest().call_static<std::string>("same", text)) == text);
}

TEST_CASE("a null string needs an optional") {
    const std::optional<std::string> null;
    CHECK(must(guest().call_static<std::optional<std::string>>("same", null)) == null);
    CHECK(guest().call_static<std::string>("same", null).error().is("java.lang.NullPointerException"));
}

TEST_CASE("vectors cross as arrays") {
    const std::vector<double> numbers{1.5, -2};
    CHECK(must(guest().call_static<std::vector<double>>("same", numbers)) == numbers);
    using table = std::vector<std::vector<std::string>>;
    const table words{{"a", "b"}, {}, {"c"}};
    CHECK(must(guest().call_static<table>("same", words)) == words);
}

TEST_CASE("an object survives collections and is called by its own class") {
    const object duke = must(guest().construct("Duke"));
    must(must(find_class("java.lang.System")).call_static("gc"));
    CHECK(must(duke.call<std::string>("greet", 2)) == "DukeDuke");
    CHECK(object(duke) == duke);
    CHECK(must(duke.type()) == guest());
}

TEST_CASE("an instance names a class in a signature") {
    guest();
    using list = instance<"java.util.List">;
    const list words = must(must(must(find_class("java.util.ArrayList")).construct()).as<list>());
    for (const char* word : {"one", "two"})
        must(words.call<bool>("add", must(make_string(word))));
    must(must(find_class("java.util.Collections")).call_static("reverse", words));
    CHECK(must(must(words.call<object>("get", 0)).as<std::string>()) == "two");
    CHECK(thrown_by(words.as<std::string>()) ==
          "java.lang.ClassCastException: Cannot cast java.util.ArrayList to java.lang.String");
}

TEST_CASE("what Java throws is a value, and the next call works") {
    const auto divide = must(guest().find_static<int(int, int)>("divide"));
    const auto quotient = divide(1, 0);
    REQUIRE_FALSE(quotient);
    CHECK(quotient.error().is("java.lang.RuntimeException"));
    CHECK_FALSE(quotient.error().is("java.lang.Error"));
    CHECK(quotient.error().message() == "/ by zero");
    CHECK(thrown_by(guest().call_static<int>("recurse", 0)) == "java.lang.StackOverflowError");
    CHECK(must(divide(6, 3)) == 2);
}

TEST_CASE("misuse gives Java's errors") {
    const auto greet = must(guest().find_method<std::string(int)>("greet"));
    CHECK(greet(object(), 1).error().is("java.lang.NullPointerException"));
    CHECK(greet(guest(), 1).error().is("java.lang.ClassCastException"));
    CHECK(find_class("no.Such").error().is("java.lang.NoClassDefFoundError"));
    CHECK(guest().call_static<long>("divide", 1, 1).error().is("java.lang.NoSuchMethodError"));
    CHECK(guest().define_static("divide", [](int, int) { return 0; }).error().is("java.lang.NoSuchMethodError"));
    CHECK(java_exception("java.lang.String", "").is("java.lang.IllegalArgumentException"));
}

TEST_CASE("lambdas of one type keep their own state") {
    const auto count_from = [](int next) { return [next]() mutable { return next++; }; };
    must(guest().define_static("first", count_from(10)));
    must(guest().define_static("second", count_from(20)));
    CHECK(must(guest().call_static<int>("first")) == 10);
    CHECK(must(guest().call_static<int>("second")) == 20);
    CHECK(must(guest().call_static<int>("first")) == 11);
}

TEST_CASE("a native method gets its receiver, calls back, and returns objects") {
    must(guest().define_method("decorate", [](const object& self, const std::string& text, double weight) {
        return text + *self.call<std::string>("greet", static_cast<int>(weight));
    }));
    must(guest().define_static("echo", [](object value) { return value; }));
    const object duke = must(guest().construct("Duke"));
    CHECK(must(duke.call<std::string>("decorate", "Hi, ", 2.0)) == "Hi, DukeDuke");
    CHECK(must(guest().call_static<object>("echo", duke)) == duke);
}

TEST_CASE("a native method throws into Java") {
    must(guest().define_static("fail", [](const std::string& how) -> outcome<> {
        if (how == "C++")
            throw std::runtime_error("out of range");
        if (how == "Java")
            return java_exception("java.lang.IllegalStateException", "closed");
        return {};
    }));
    const auto failure = must(guest().find_static<std::string(std::optional<std::string>)>("failure"));
    CHECK(must(failure("C++")) == "java.lang.RuntimeException: out of range");
    CHECK(must(failure("Java")) == "java.lang.IllegalStateException: closed");
    CHECK(must(failure(std::nullopt)).starts_with("java.lang.NullPointerException"));
    CHECK(must(failure("not")) == "returned");
}

TEST_CASE("threads share objects, and leave no garbage rooted") {
    const object duke = must(guest().construct(std::string(1000, 'x')));
    constexpr int thread_count = 3, calls = 2000; // Ten times the heap.
    std::atomic<int> succeeded = 0;
    {
        std::array<std::jthread, thread_count> threads;
        for (std::jthread& thread : threads) {
            thread = std::jthread([&] {
                for (int i = 0; i < calls; ++i)
                    succeeded += static_cast<bool>(duke.call<instance<"java.lang.String">>("greet", 30));
            });
        }
    }
    CHECK(succeeded == thread_count * calls);
}

} // namespace
} // namespace jvmkit::embed
