// The names that the manual's fragments of C take for granted.
#include <scoria_deferred.h>
#include <stdbool.h>
#include <stdio.h>

ScoriaContext context;
ScoriaCommandBuffer cmd;
ScoriaCullingResults results;
ScoriaView view;
ScoriaTexture depth, gbuffer[4];
ScoriaDrawingSettings depth_only, gbuffer_pass;
ScoriaFilteringSettings opaque;
ScoriaRenderer renderer;
ScoriaCapture capture;
ScoriaScopeStatistics *rows;
const char *name;
double time;
uint32_t width, height;
size_t count, capacity;

typedef struct Fog {
    ScoriaCommandBuffer commands;
} Fog;

void draw_a_frame(void);
