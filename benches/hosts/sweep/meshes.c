// Meshes and LOD groups.
#include "stage.h"

static void update_vertices(ScoriaMesh mesh, uint32_t first, uint32_t count) {
    const ScoriaVertexAttribute positions = {SCORIA_SEMANTIC_POSITION, SCORIA_VERTEX_FORMAT_FLOAT3, input.noise + 3, 0};
    check(scoria_mesh_update_vertices(mesh, first, count, &positions, 1));
}

static void update_indices(ScoriaMesh mesh, uint32_t count) {
    check(scoria_mesh_update_indices(mesh, 0, count, input.indices, SCORIA_INDEX_TYPE_U32));
}

void sweep_meshes(void) {
    ScoriaMesh *meshes = array_of(sizeof *meshes);
    ScoriaRenderer *renderers = array_of(sizeof *renderers);
    const size_t half = input.count / 2;
    EACH("create", meshes[at] = create_mesh(input.sizes[at], NULL));
    EACH("use", renderers[at] = create_renderer(meshes[at], &stage.material, at));
    ONE("change-nothing", (void)0);
    EACH("update-vertices", update_vertices(meshes[at], 0, 3 * input.sizes[at]));
    EACH("update-indices", update_indices(meshes[at], 3 * input.sizes[at]));
    ONE("update-one", update_vertices(meshes[at], 0, 3));
    ONE("add-one", create_renderer(create_mesh(64, NULL), &stage.material, at));
    EACH("stop-using", check(scoria_renderer_destroy(renderers[at])));
    SOME("release", half, check(scoria_mesh_release(meshes[at])));
    SOME("fill-gaps", half, meshes[at] = create_mesh(65 - input.sizes[at], NULL));
}

// Each group has a mesh of its own, and then one that they all share.
static ScoriaMesh create_lod_group(ScoriaMesh finest) {
    const ScoriaLodLevel levels[] = {{finest, 0.01f, 0}, {stage.mesh, 0.001f, 0}};
    ScoriaMesh group;
    ScoriaLodGroupDesc desc = scoria_lod_group_desc();
    desc.levels = levels;
    desc.level_count = 2;
    check(scoria_lod_group_create(stage.context, &desc, &group));
    return group;
}

void sweep_lods(void) {
    ScoriaMesh *meshes = array_of(sizeof *meshes), *groups = array_of(sizeof *groups);
    ScoriaRenderer *renderers = array_of(sizeof *renderers);
    FOR_SOME(input.count, meshes[at] = create_mesh(2, NULL));
    time_frame();
    EACH("create", groups[at] = create_lod_group(meshes[at]));
    EACH("use", renderers[at] = create_renderer(groups[at], &stage.material, at));
    EACH("update-level", update_vertices(meshes[at], 0, 6));
    ONE("update-one", update_vertices(meshes[at], 0, 3));
    EACH("release", check(scoria_renderer_destroy(renderers[at])); check(scoria_mesh_release(groups[at])));
}

// Its things are the triangles of one mesh.
void sweep_geometry(void) {
    const uint32_t triangles = input.count;
    ScoriaMesh mesh;
    STEP("create", triangles, mesh = create_mesh(triangles, NULL));
    STEP("update-vertices", triangles, update_vertices(mesh, 0, 3 * triangles));
    STEP("update-indices", triangles, update_indices(mesh, 3 * triangles));
    SOME("update-ranges", triangles / 10, update_vertices(mesh, 3 * at, 3));
    ONE("update-one", update_vertices(mesh, 3 * at, 3));
    STEP("release", triangles, check(scoria_mesh_release(mesh)));
}
