/* A program on musl that loads the native library as a JVM would, and has it find and open a device. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

#define NATIVE(name) dlsym(library, "Java_jcl_internal_runtime_ComputeDevice_" name)

int main(int count, char **words)
{
    void *library = count == 2 ? dlopen(words[1], RTLD_NOW) : NULL;
    if (!library) {
        fprintf(stderr, "%s\n", count == 2 ? dlerror() : "usage: musl_host LIBRARY");
        return 1;
    }
    /* Given no Java object, and while nothing fails, these do not use the JVM. */
    void (*set_up)(void *env, void *type, void *cache, int64_t memory, int32_t copy, int32_t forced) =
        NATIVE("setUp");
    int64_t (*best)(void *env, void *type, void *wish) = NATIVE("best");
    void (*open)(void *env, void *type, int64_t device) = NATIVE("open");
    set_up(NULL, NULL, NULL, 0, 0, 0);
    int64_t device = best(NULL, NULL, NULL);
    if (device)
        open(NULL, NULL, device);
    puts(device ? "On musl, the library loads and opens a device." : "On musl, the library finds no device.");
    return !device;
}
