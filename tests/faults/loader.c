// A Vulkan loader that leaves everything to the test program.

void *(*lookup)(void *instance, const char *name);

void *vkGetInstanceProcAddr(void *instance, const char *name) {
    return lookup(instance, name);
}
