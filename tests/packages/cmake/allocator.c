// Stands for a host's own copy of the Vulkan Memory Allocator, which Scoria must neither collide with nor call.
#include <stdlib.h>

void vmaCreateAllocator(void) {
    abort();
}
