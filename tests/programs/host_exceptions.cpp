// Throws and catches in several ways. With an argument, it then ends in an exception that nothing catches.
#include <cstdlib>
#include <future>
#include <stdexcept>
#include <string>
#include <thread>

namespace shop {

struct Tagged {
    virtual ~Tagged() = default;
    int tag = 7;
};

template <typename Item>
struct SoldOut : Tagged, virtual std::exception {
    const char* what() const noexcept override {
        return text.c_str(); // MARK:what
    }

    std::string text = "no \"tea\" today";
};

} // namespace shop

int find(const std::string& name) {
    if (name != "sun")
        throw std::out_of_range("no " + name); // MARK:throw
    return 1;
}

int findOrZero(const std::string& name) {
    try {
        return find(name);
    } catch (const std::exception&) {
        return 0;
    }
}

void breakPromise() noexcept {
    find("mars");
}

void endWith(const std::string& kind) {
    if (kind == "standard")
        find("pluto"); // MARK:uncaught
    if (kind == "own")
        throw shop::SoldOut<int>();
    if (kind == "number")
        throw 42;
    if (kind == "noexcept")
        breakPromise();
    if (kind == "thread")
        std::thread(find, "venus").join();
    if (kind == "future")
        std::async(std::launch::async, find, "ceres").get();
    if (kind == "terminate")
        std::terminate();
    std::abort();
}

int main(int argc, char** argv) {
    int found = findOrZero("moon"); // MARK:caught_inside
    found += 2;                     // MARK:after
    try {
        found += find("moon");              // MARK:call
    } catch (const std::exception& error) { // MARK:catch
        found -= 2;                         // MARK:handler
    }
    if (argc > 1)
        endWith(argv[1]);
    return found;
}
