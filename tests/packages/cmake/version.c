// Prints the version of the library, and that of the header.
#include <scoria.h>
#include <stdio.h>

static void print(unsigned version) {
    printf("%u.%u.%u\n", version / 1000000, version / 1000 % 1000, version % 1000);
}

int main(void) {
    print(scoria_version());
    print(SCORIA_VERSION);
}
