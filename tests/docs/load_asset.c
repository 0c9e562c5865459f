// Gives the ready pipeline an asset. The arguments are its name and its text.
#include <scoria_deferred.h>
#include <stdio.h>
#include <string.h>

int main(int count, char **arguments) {
    ScoriaContext context;
    ScoriaDeferredPipeline pipeline;
    if (count != 3 || scoria_context_create(NULL, &context) || scoria_deferred_create(context, NULL, &pipeline) ||
        scoria_deferred_load_asset(pipeline, arguments[1], arguments[2], strlen(arguments[2])) ||
        scoria_context_destroy(context)) {
        fprintf(stderr, "%s\n", scoria_last_error());
        return 1;
    }
    return 0;
}
