// Calls the library of other.rs once the sample has ended.
#include <stdbool.h>
#include <stdlib.h>

bool other_is_undisturbed(void);

__attribute__((destructor)) static void check_other(void) {
    if (!other_is_undisturbed()) {
        abort();
    }
}
