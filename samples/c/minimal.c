// Draws one triangle through Pre-Z and GBuffer, and prints it as text. --capture=DIR also saves the frame.
#include <scoria.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 64 };

static void check(ScoriaStatus status) {
    if (status != SCORIA_STATUS_OK) {
        fprintf(stderr, "%s\n", scoria_last_error());
        exit(EXIT_FAILURE);
    }
}

static void add_red_triangle(ScoriaContext context) {
    const float positions[] = {-1, -1, 0.5f, 1, -1, 0.5f, 0, 1, 0.5f}, red[] = {1, 0, 0, 1};
    const ScoriaVertexAttribute position = {SCORIA_SEMANTIC_POSITION, SCORIA_VERTEX_FORMAT_FLOAT3, positions, 0};
    ScoriaMeshDesc mesh = scoria_mesh_desc();
    mesh.vertex_count = 3;
    mesh.attributes = &position;
    mesh.attribute_count = 1;

    ScoriaShader shader;
    ScoriaMaterial material;
    check(scoria_shader_create_standard(context, &shader));
    check(scoria_material_create(shader, "red", &material));
    check(scoria_material_set_vector(material, scoria_id("_BaseColor"), red, 4));

    ScoriaRenderer renderer;
    ScoriaRendererDesc desc = scoria_renderer_desc();
    desc.materials = &material;
    check(scoria_mesh_create(context, &mesh, &desc.mesh));
    check(scoria_renderer_create(context, &desc, &renderer));
}

// Runs what `cmd` holds, and then draws one pass of everything visible.
static void draw_pass(ScoriaContext context, ScoriaCommandBuffer cmd, ScoriaCullingResults results, const char *pass) {
    const ScoriaId tag = scoria_id(pass);
    ScoriaDrawingSettings drawing = scoria_drawing_settings();
    drawing.pass_tags = &tag;
    drawing.pass_tag_count = 1;
    check(scoria_execute(context, cmd));
    check(scoria_cmd_reset(cmd));
    check(scoria_draw_renderers(context, results, &drawing, NULL));
}

static void submit_and_capture(ScoriaContext context, const char *folder) {
    ScoriaCapture capture;
    check(scoria_capture_begin(context, true));
    check(scoria_submit(context));
    check(scoria_capture_end(context, &capture));
    check(scoria_capture_save(capture, folder));
}

int main(int argc, char **argv) {
    const char *folder = argc == 2 && strncmp(argv[1], "--capture=", 10) == 0 ? argv[1] + 10 : "";
    if (argc > 1 && !*folder) {
        fputs("usage: minimal [--capture=DIR]\n", stderr);
        return EXIT_FAILURE;
    }

    ScoriaContext context;
    check(scoria_context_create(NULL, &context));
    add_red_triangle(context);

    const ScoriaView view = scoria_view(); // Identity matrices: the triangle is given in clip space.
    ScoriaCullingResults results;
    ScoriaCommandBuffer cmd;
    check(scoria_cull(context, &view, &results));
    check(scoria_cmd_acquire(context, "frame", &cmd));

    // Temporary targets start from zero, which for depth is the far plane.
    ScoriaTexture depth, gbuffer[4];
    check(scoria_cmd_get_temporary(cmd, scoria_id("_Depth"), SIZE, SIZE, SCORIA_FORMAT_DEPTH, &depth));
    check(scoria_cmd_set_targets(cmd, NULL, 0, &depth));
    draw_pass(context, cmd, results, "DepthOnly");

    check(scoria_cmd_get_temporary(cmd, scoria_id("_Albedo"), SIZE, SIZE, SCORIA_FORMAT_RGBA8_SRGB, &gbuffer[0]));
    check(scoria_cmd_get_temporary(cmd, scoria_id("_Normal"), SIZE, SIZE, SCORIA_FORMAT_RGB10A2, &gbuffer[1]));
    check(scoria_cmd_get_temporary(cmd, scoria_id("_Surface"), SIZE, SIZE, SCORIA_FORMAT_RGBA8, &gbuffer[2]));
    check(scoria_cmd_get_temporary(cmd, scoria_id("_Emission"), SIZE, SIZE, SCORIA_FORMAT_R11G11B10F, &gbuffer[3]));
    check(scoria_cmd_set_targets(cmd, gbuffer, 4, &depth));
    draw_pass(context, cmd, results, "GBuffer");

    static uint8_t albedo[SIZE][SIZE][4];
    ScoriaReadback readback;
    check(scoria_request_texture_readback(context, gbuffer[0], 0, 0, &readback));
    if (*folder) submit_and_capture(context, folder);
    else check(scoria_submit(context));
    check(scoria_readback_read(readback, albedo, sizeof albedo));
    check(scoria_context_destroy(context)); // This frees everything in it.

    for (int y = 2; y < SIZE; y += 4) {
        for (int x = 0; x < SIZE; x += 2) {
            putchar(albedo[y][x][0] == 255 ? '#' : '.');
        }
        putchar('\n');
    }
    const uint8_t *middle = albedo[SIZE / 2][SIZE / 2];
    printf("The middle pixel is %d, %d, %d.\n", middle[0], middle[1], middle[2]);
    return middle[0] == 255 && middle[1] == 0 && middle[2] == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
