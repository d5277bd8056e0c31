// Loads a library while it runs, as Python does.
// usage: plug_in_host LIBRARY [hurry]   (in a hurry, it ends without waiting for the kernel)
#include <cstdio>
#include <dlfcn.h>

int main(int argc, char** argv) {
    void* library = argc > 1 ? dlopen(argv[1], RTLD_NOW) : nullptr;
    if (library == nullptr) {
        std::fprintf(stderr, "%s\n", argc > 1 ? dlerror() : "usage: plug_in_host LIBRARY");
        return 2;
    }
    return reinterpret_cast<int (*)(int)>(dlsym(library, "run"))(argc < 3);
}
