#include <jvmkit/embed.hpp>

#include <iostream>

int main() {
    const auto java = jvmkit::embed::vm::create({"-Xmx64m", "-Djava.class.path=."});
    if (!java) {
        std::cerr << java.error().message << '\n';
        return 1;
    }
    const auto type = jvmkit::embed::find_class("Greeter");
    if (!type || !type->define_static("marks", [](int count) { return std::string(count, '!'); })) {
        std::cerr << "run this in the folder that holds Greeter.class\n";
        return 1;
    }

    const auto greeter = type->construct("Hello");
    const auto text = greeter ? greeter->call<std::string>("greet", "world", 3) : greeter.error();
    std::cout << (text ? *text : text.error().describe()) << '\n';

    const auto number = jvmkit::embed::find_class("java.lang.Integer")->call_static<int>("parseInt", "ten");
    std::cout << (number ? std::to_string(*number) : number.error().describe()) << '\n';
}
