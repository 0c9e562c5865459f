// Renderers and meshes: each call, singly and in bulk, shows in the next frame.
#include "stage.h"

// A host's own object, with our lists as fields of it.
typedef struct Actor {
    char name[5];
    ScoriaRenderer renderer;
    Matrix world;
    double health;
    float rows[12];
    ScoriaRendererDesc desc;
} Actor;

static void a_renderer_is_created_moved_and_destroyed(Stage *s) {
    DRAWS(s, "........");
    const ScoriaRenderer red = put(s, s->red, 0);
    put(s, s->green, 2);
    DRAWS(s, "R.G.....");
    const Matrix last = in_cell(7);
    OK(scoria_renderer_set_transform(red, last.m));
    DRAWS(s, "..G....R");
    OK(scoria_renderer_destroy(red));
    DRAWS(s, "..G.....");
}

static void bulk_calls_stride_over_the_hosts_structs(Stage *s) {
    const ScoriaMaterial materials[] = {s->red, s->green, s->blue};
    ScoriaRenderer created[3];
    Actor actors[3];
    memset(actors, 0xFF, sizeof actors);
    for (int i = 0; i < 3; i++) actors[i].desc = renderer_desc(s->quad, &materials[i], i);
    OK(scoria_renderers_create(s->context, &actors->desc, 3, sizeof(Actor), created));
    DRAWS(s, "RGB.....");

    for (int i = 0; i < 3; i++) {
        actors[i].renderer = created[i];
        actors[i].world = in_cell(7 - i);
        memcpy(actors[i].rows, FLOATS(2, 0, 0, 3.0f * i, 0, 1, 0, 0, 0, 0, 1, 0.5f), sizeof actors->rows);
    }
    const ScoriaRenderer *first = &actors->renderer;
    OK(scoria_renderers_set_transforms(first, 3, sizeof(Actor), actors->world.m, sizeof(Actor)));
    DRAWS(s, ".....BGR");
    OK(scoria_renderers_set_transforms_3x4(first, 3, sizeof(Actor), actors->rows, sizeof(Actor)));
    DRAWS(s, "RR.GG.BB");
    OK(scoria_renderers_set_enabled(first, 2, 2 * sizeof(Actor), false));
    DRAWS(s, "...GG...");
    OK(scoria_renderers_set_enabled(first, 3, sizeof(Actor), 2));
    OK(scoria_renderers_set_material(first, 2, sizeof(Actor), 0, s->blue));
    DRAWS(s, "BB.BB.BB");
    OK(scoria_renderers_destroy(first, 2, sizeof(Actor)));
    DRAWS(s, "......BB");
}

static void a_stride_of_zero_is_tight_and_an_empty_list_is_nothing(Stage *s) {
    const ScoriaRendererDesc descs[] = {renderer_desc(s->quad, &s->red, 0), renderer_desc(s->quad, &s->green, 1)};
    const Matrix matrices[] = {in_cell(5), in_cell(3)};
    const float rows[2][12] = {{1, 0, 0, 6, 0, 1, 0, 0, 0, 0, 1, 0.5f}, {1, 0, 0, 7, 0, 1, 0, 0, 0, 0, 1, 0.5f}};
    ScoriaRenderer pair[2];
    OK(scoria_renderers_create(s->context, descs, 2, 0, pair));
    OK(scoria_renderers_set_transforms(pair, 2, 0, matrices->m, 0));
    DRAWS(s, "...G.R..");
    OK(scoria_renderers_set_transforms_3x4(pair, 2, 0, rows[0], 0));
    OK(scoria_renderers_create(s->context, NULL, 0, 0, NULL));
    OK(scoria_renderers_set_transforms(NULL, 0, 0, NULL, 0));
    OK(scoria_renderers_destroy(NULL, 0, 0));
    DRAWS(s, "......RG");
}

static void layers_and_queues_filter_what_is_drawn(Stage *s) {
    const ScoriaRenderer red = put(s, s->red, 0);
    ScoriaRendererDesc desc = renderer_desc(s->quad, &s->green, 1);
    desc.layer = 3;
    new_renderer(s, desc);
    put(s, s->blue, 2);
    OK(scoria_renderers_set_layer(&red, 1, 0, 31));

    ScoriaFilteringSettings filter = scoria_filtering_settings();
    SAME_TEXT(draw_view(s, strip_view(), &filter), "RGB.....");
    filter.layer_mask = 1u << 31 | 1u << 3;
    SAME_TEXT(draw_view(s, strip_view(), &filter), "RG......");
    OK(scoria_material_set_queue(s->green, 3000));
    filter.max_queue = 2500;
    SAME_TEXT(draw_view(s, strip_view(), &filter), "R.......");
    filter.min_queue = filter.max_queue = 3000;
    SAME_TEXT(draw_view(s, strip_view(), &filter), ".G......");
}

static void given_bounds_replace_the_meshes(Stage *s) {
    const ScoriaBounds slid = {{-9.5f, 0.5f, 0}, {0.5f, 0.5f, 0}};
    OK(scoria_material_set_float(s->red, ID(_Slide), -10));
    const ScoriaRenderer outside = put(s, s->red, 12);
    ScoriaRendererDesc desc = renderer_desc(s->quad, &s->red, 14);
    desc.bounds = &slid;
    new_renderer(s, desc);
    DRAWS(s, "....R...");
    OK(scoria_renderers_set_bounds(&outside, 1, 0, &slid));
    DRAWS(s, "..R.R...");
    OK(scoria_renderers_set_bounds(&outside, 1, 0, NULL));
    DRAWS(s, "....R...");
}

// Two quads with a cell between them, each a submesh, from interleaved vertices and 32-bit indices.
static ScoriaMesh new_pair_mesh(Stage *s) {
    struct {
        uint32_t color;
        float position[3];
    } vertices[8];
    for (int i = 0; i < 8; i++) {
        vertices[i].color = WHITE;
        memcpy(vertices[i].position, quad_corners[i % 4], sizeof vertices->position);
        vertices[i].position[0] += i < 4 ? 0 : 2;
    }
    const ScoriaVertexAttribute attributes[] = {
        {SCORIA_SEMANTIC_COLOR, SCORIA_VERTEX_FORMAT_UNORM8X4, &vertices->color, sizeof *vertices},
        {SCORIA_SEMANTIC_POSITION, SCORIA_VERTEX_FORMAT_FLOAT3, vertices->position, sizeof *vertices}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 0, 1, 2, 0, 2, 3};
    const ScoriaSubmesh submeshes[] = {{0, 6, 0}, {6, 6, 4}};
    ScoriaMeshDesc desc = scoria_mesh_desc();
    desc.vertex_count = COUNT(vertices);
    desc.attributes = attributes;
    desc.attribute_count = COUNT(attributes);
    desc.indices = indices;
    desc.index_count = COUNT(indices);
    desc.submeshes = submeshes;
    desc.submesh_count = COUNT(submeshes);
    ScoriaMesh mesh;
    OK(scoria_mesh_create(s->context, &desc, &mesh));
    return mesh;
}

static void each_submesh_has_its_own_material(Stage *s) {
    const ScoriaRenderer renderers[] = {put(s, s->red, 0), put(s, s->red, 4)};
    const ScoriaMaterial materials[] = {s->green, s->blue};
    DRAWS(s, "R...R...");
    OK(scoria_renderers_set_mesh(renderers, 2, 0, new_pair_mesh(s), materials, 2));
    DRAWS(s, "G.B.G.B.");
    OK(scoria_renderers_set_material(&renderers[1], 1, 0, 1, s->red));
    DRAWS(s, "G.B.G.R.");
}

static void updated_vertices_and_indices_are_drawn(Stage *s) {
    const ScoriaMesh mesh = new_pair_mesh(s);
    const ScoriaMaterial white = new_material(s->paint, "white"), materials[] = {white, white};
    const ScoriaRenderer renderer = put(s, white, 1);
    OK(scoria_renderers_set_mesh(&renderer, 1, 0, mesh, materials, 2));
    DRAWS(s, ".W.W....");
    const uint32_t greens[] = {GREEN, GREEN, GREEN, GREEN}, nothing[6] = {0};
    const ScoriaVertexAttribute colors = {SCORIA_SEMANTIC_COLOR, SCORIA_VERTEX_FORMAT_UNORM8X4, greens, 0};
    OK(scoria_mesh_update_vertices(mesh, 4, 4, &colors, 1));
    DRAWS(s, ".W.G....");
    OK(scoria_mesh_update_indices(mesh, 0, 6, nothing, SCORIA_INDEX_TYPE_U32));
    DRAWS(s, "...G....");
}

static void bounds_follow_updated_positions(Stage *s) {
    put(s, s->red, 20);
    DRAWS(s, "........");
    ScoriaVertexAttribute positions = quad_positions;
    positions.data = FLOATS(-15, 0, 0, -13, 0, 0, -13, 1, 0, -15, 1, 0);
    OK(scoria_mesh_update_vertices(s->quad, 0, 4, &positions, 1));
    DRAWS(s, ".....RR.");
}

static void a_renderer_keeps_released_resources_alive(Stage *s) {
    put(s, s->red, 3);
    OK(scoria_mesh_release(s->quad));
    OK(scoria_material_release(s->red));
    OK(scoria_context_wait_idle(s->context));
    // These would take the memory of what was released, if that had been freed.
    new_pair_mesh(s);
    new_paint(s->paint, "cyan", 0, 1, 1);
    OK(scoria_shader_release(s->paint));
    DRAWS(s, "...R....");
}

int main(void) {
    RUN(a_renderer_is_created_moved_and_destroyed);
    RUN(bulk_calls_stride_over_the_hosts_structs);
    RUN(a_stride_of_zero_is_tight_and_an_empty_list_is_nothing);
    RUN(layers_and_queues_filter_what_is_drawn);
    RUN(given_bounds_replace_the_meshes);
    RUN(each_submesh_has_its_own_material);
    RUN(updated_vertices_and_indices_are_drawn);
    RUN(bounds_follow_updated_positions);
    RUN(a_renderer_keeps_released_resources_alive);
    return summary();
}
