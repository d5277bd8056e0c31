// The standard library's containers in host code. The argument is the length of the large ones.
#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

struct Named {
    virtual ~Named() = default;
    std::string name = "disc";
};

struct Shape {
    virtual ~Shape() = default;
    int corners = 0;
};

struct Circle : Named, Shape {
    double r = 2;
};

struct alignas(32) Wide {
    int lane = 0;
};

enum class Phase { Solid, Liquid };

// The two layouts of PyTorch 2's tensors, as far as a debugger needs it.
namespace at {

template <int WordsBeforeShape>
struct Impl {
    void* head[2]{};
    void** storage = nullptr;
    void* others[WordsBeforeShape]{};
    long rank = 2;
    long sizes[5]{2, 3};
    long strides[5]{3, 1};
    long offset = 1;
    long count = 6;
    short type = 6;
    char device[3]{0, -1, 1};
};

struct Tensor {
    void* impl;
};

} // namespace at

template <class Element, int Length, bool HasWholeBytes>
struct Array {
    Element storage[Length];
};

// A string as Clang describes it, without the members of the class that holds its pointer.
// NOLINTBEGIN(readability-identifier-naming): The names are libstdc++'s.
struct basic_string {
    struct alignas(8) Hider {
    } _M_dataplus;
    unsigned long _M_string_length;
    union {
        char _M_local_buf[16];
        unsigned long _M_allocated_capacity;
    };
};
// NOLINTEND(readability-identifier-naming)

struct Root {
    int depth = 7;
};
struct Leaf : virtual Root {
    int colour = 2;
};
struct Sample {
    std::vector<int> counts{1};
    long double mean = 1.5;
};

std::vector<int> primes{2, 3, 5};

int visit(const std::string& name, const std::vector<float>& weights) {
    return static_cast<int>(name.size() + weights.size()); // MARK:visit
}

int everyKind() {
    std::vector<float> weights{0.5F, 1.5F, 2.5F};
    std::vector<std::string> names{"sun", "moon", "a name that is too long for the buffer", "größer"};
    std::string_view view = names[2];
    view = view.substr(2, 4);
    std::array<short, 3> triple{1, -2, 3};
    std::span<float> tail = std::span(weights).subspan(1);
    std::span<short, 2> fixed = std::span(triple).first<2>();
    std::deque<int> queue{2, 3};
    queue.push_front(1);
    std::list<int> todo{7, 8};
    std::list<Wide> aligned{{4}, {5}};
    std::set<int> seen{3, 1, 2};
    std::map<std::string, std::vector<int>> groups{{"odd", {1, 3}}, {"even", {2}}};
    std::unordered_map<int, std::string> labels{{1, "one"}};
    std::unordered_set<Phase> phases{Phase::Liquid};
    std::optional<double> scale = 1.25;
    std::optional<std::string> nothing;
    std::pair<int, std::string> entry{4, "four"};
    std::tuple<int, std::string, double> row{1, "two", 3.5};
    std::atomic<int> counter = 9;
    std::atomic<bool> isReady = true;
    auto shared = std::make_shared<Circle>();
    std::weak_ptr<int> expired = std::make_shared<int>(1);
    auto owned = std::make_unique<int>(6);
    std::unique_ptr<Shape> empty;
    const Shape* shape = shared.get();
    float data[7]{9, 1, 2, 3, 4, 5, 6};
    void* storage[3]{nullptr, nullptr, data};
    at::Impl<5> impl{.storage = storage};
    at::Impl<4> laterImpl{.storage = storage};
    at::Impl<4> noImpl{.rank = 1, .sizes = {}, .count = 1, .device = {}};
    [[maybe_unused]] at::Tensor later{&laterImpl};
    [[maybe_unused]] at::Tensor none{&noImpl};
    at::Tensor tensor{&impl};
    [[maybe_unused]] Array<short, 2, true> fragment{{4, 5}};
    [[maybe_unused]] Array<short, 1, false> nibbles{{0x21}};
    [[maybe_unused]] std::remove_pointer<float*>::type deduced = 1;
    [[maybe_unused]] const auto& sparse = *reinterpret_cast<const basic_string*>(static_cast<const void*>(&names[1]));
    [[maybe_unused]] Leaf leaf;
    [[maybe_unused]] Sample sample;
    [[maybe_unused]] long double precise = 2.5;
    int total = 0;
    for (const auto& name : names)
        total += visit(name, weights);
    const auto add = [&total, names](int more) {
        total += more + static_cast<int>(names.size()); // MARK:lambda
    };
    add(1);
    return total + shape->corners + (tensor.impl == nullptr) +
           static_cast<int>(tail.size() + fixed.size()); // MARK:filled
}

/// Copies a container's bytes, so that the copy can be damaged and need not be destroyed.
template <typename Container>
Container& copyOf(const Container& original) {
    return *static_cast<Container*>(std::memcpy(std::malloc(sizeof original), &original, sizeof original));
}

void damaged() {
    auto& backwards = copyOf(std::vector<int>{1, 2, 3});
    reinterpret_cast<char**>(&backwards)[1] -= 400;
    auto& endless = copyOf(std::string("text"));
    reinterpret_cast<std::size_t*>(&endless)[1] = ~std::size_t{0};
    auto& ring = *new std::list<int>{1, 2, 3};
    auto** first = *reinterpret_cast<void***>(&ring);
    *static_cast<void**>(first[0]) = first;
    reinterpret_cast<std::size_t*>(&ring)[2] = std::size_t{1} << 39U;
    auto& chain = *new std::unordered_set<int>{1, 2, 3};
    auto** head = reinterpret_cast<void***>(&chain)[2];
    **static_cast<void***>(head[0]) = head;
    reinterpret_cast<std::size_t*>(&chain)[3] = std::size_t{1} << 39U;
    auto& tree = *new std::set<int>{1, 2, 3};
    auto** leftmost = reinterpret_cast<void***>(&tree)[3];
    leftmost[3] = leftmost;
    std::free(nullptr); // MARK:damaged
}

void large(int length) {
    std::vector<int> vector;
    std::deque<int> deque;
    std::list<int> list;
    std::map<int, int> map;
    std::unordered_map<int, int> table;
    for (int index = 0; index < length; ++index) {
        vector.push_back(index);
        deque.push_back(index);
        list.push_back(index);
    }
    for (int index = 0; index < length; ++index)
        map.emplace_hint(map.end(), index, index);
    for (int index = length; index-- > 0;)
        table.emplace(index, index);
    std::free(nullptr); // MARK:large
}

int main(int argc, char** argv) {
    everyKind();
    damaged();
    large(argc > 1 ? std::atoi(argv[1]) : 3000);
}
