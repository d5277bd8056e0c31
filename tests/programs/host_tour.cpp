// Host code with one of each kind of variable, for the tests to stop in.
// usage: host_tour [show | ask | spin | load LIBRARY | crash | signals | flood | exit CODE] [ARGS...]
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <string_view>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>

struct Base { // MARK:struct
    int id = 1;
};

struct Shape : Base {
    int id = 2;
    union {
        int whole = 7;
        float part;
    };
    double corners[3] = {0.5, 1.5, 2.5};
    Shape* next = nullptr;
};

int squares[100000];
unsigned char pixels[12] = {200, 0, 3, 4};
signed char deltas[4] = {0, -5, 34};
char label[16] = "tour";
volatile bool spinning = true;
volatile bool helperSpins = false;

int triple(int number) {
    const int result = 3 * number; // MARK:callee
    return result;
}

void spin(bool announce) {
    // A pause can come to either thread, so both must be in here before the announcement.
    if (!announce)
        helperSpins = true;
    while (!helperSpins)
        usleep(100);
    if (announce)
        std::printf("pid %d\n", getpid());
    while (spinning) {
        usleep(1000); // MARK:spin
    }
}

int tour() {
    for (int index = 0; index < 100000; ++index)
        squares[index] = index % 1000 * (index % 1000); // MARK:fill
    // Reserved and inaccessible, as the host sees device memory.
    auto* reserved = static_cast<float*>(mmap(nullptr, 4U << 20U, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    Shape shape;
    Shape* pointer = &shape;
    int total = 0;
    int& alias = total;
    for (int round = 1; round <= 5; ++round) {
        total += triple(round); // MARK:loop
        // MARK:comment
        shape.whole = total; // MARK:after
    }
    std::printf("total=%d\n", alias); // MARK:print
    return pointer->id + (reserved == nullptr ? 1 : -2);
}

void show(int argc, char** argv) {
    for (int index = 2; index < argc; ++index)
        std::printf("[%s]\n", argv[index]);
    char folder[4096];
    const char* variable = std::getenv("TOUR");
    std::printf("cwd=%s\nTOUR=[%s]\ntty=%d\n", getcwd(folder, sizeof folder), variable != nullptr ? variable : "",
                isatty(1));
}

int main(int argc, char** argv) {
    const std::string_view mode = argc > 1 ? argv[1] : "";
    if (mode == "show") {
        show(argc, argv);
    } else if (mode == "ask") {
        std::printf("Name? ");
        for (char name[100]; std::scanf("%99s", name) == 1;)
            std::printf("Hello, %s\n", name);
    } else if (mode == "spin") {
        std::thread helper(spin, false);
        spin(true);    // MARK:call
        helper.join(); // MARK:join
    } else if (mode == "load") {
        const auto twice = reinterpret_cast<int (*)(int)>(dlsym(dlopen(argv[2], RTLD_NOW), "twice"));
        for (int number = 1; number <= 5; ++number)
            twice(number);
    } else if (mode == "signals") {
        for (const int number : {SIGPIPE, SIGUSR1, SIGUSR2}) {
            std::signal(number, [](int) { write(STDOUT_FILENO, "caught\n", 7); });
            std::raise(number);
        }
    } else if (mode == "flood") {
        for (int line = 1; line <= 1'000'000; ++line)
            std::printf("%99d\n", line);
    } else if (mode == "crash") {
        std::abort(); // MARK:crash
    } else {
        return mode == "exit" ? std::atoi(argv[2]) : tour();
    }
    return 0;
}
