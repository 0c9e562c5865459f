// What the tests of per-object values and skinning add to the stage.
#ifndef OBJECT_STAGE_H
#define OBJECT_STAGE_H

#include <math.h>

#include "stage.h"

#define INT SCORIA_PROPERTY_TYPE_INT
#define FLOAT SCORIA_PROPERTY_TYPE_FLOAT
#define FLOAT4 SCORIA_PROPERTY_TYPE_FLOAT4
#define COLOR SCORIA_PROPERTY_TYPE_COLOR
#define MATRIX SCORIA_PROPERTY_TYPE_MATRIX

// CALL fails once `bad` is a copy of `good` with this change.
#define FAILS_WITH(change, status, causes) (bad = good, (change), FAILS(status, causes, CALL))

// The values of the layout Tinted.
typedef struct Tinted {
    float tint[4], slide;
} Tinted;

static const uint32_t object_vert[] =
#include "object.vert.inc"
    ;

static inline ScoriaObjectLayout declare(const char *identifier, const ScoriaPropertyDesc *properties, size_t count) {
    ScoriaObjectLayout layout;
    OK(scoria_object_layout_declare(identifier, properties, count, &layout));
    return layout;
}

// The layout of shaders/layouts.inc.
static inline ScoriaObjectLayout tinted(void) {
    const ScoriaPropertyDesc properties[] = {{"_Tint", COLOR, 0, {1, 1, 1, 1}}, {"_Slide", FLOAT, 0, {0}}};
    return declare("Tinted", properties, COUNT(properties));
}

static inline ScoriaObjectProperty property_of(ScoriaObjectLayout layout, const char *name) {
    ScoriaObjectProperty property;
    OK(scoria_object_layout_property(layout, name, &property));
    return property;
}

static inline ScoriaObjectBlock bound(ScoriaRenderer renderer, ScoriaObjectLayout layout) {
    ScoriaObjectBlock block = {0};
    OK(scoria_renderers_bind(&renderer, 1, 0, layout, &block));
    return block;
}

// A material that skins its mesh, and takes its colour from the layout Tinted.
static inline ScoriaMaterial new_tinted(Stage *s) {
    const ScoriaVariant variant = {object_vert, sizeof object_vert, paint_frag, sizeof paint_frag, NULL, 0, NULL, 0};
    const ScoriaPassDesc pass = pass_desc(ID(Paint), &variant, 1);
    const ScoriaShaderDesc desc = shader_desc("tinted", &pass, 1);
    ScoriaShader shader;
    OK(scoria_shader_create(s->context, &desc, &shader));
    return new_material(shader, "tinted");
}

static inline ScoriaInstancer new_instancer(Stage *s, ScoriaObjectLayout layout) {
    ScoriaInstancerDesc desc = scoria_instancer_desc();
    desc.name = "sparks";
    desc.layout = layout;
    ScoriaInstancer instancer;
    OK(scoria_instancer_create(s->context, &desc, &instancer));
    return instancer;
}

static inline ScoriaInstances one_instance(ScoriaMesh mesh, const ScoriaMaterial *material, const Matrix *matrix) {
    ScoriaInstances instances = scoria_instances();
    instances.mesh = mesh;
    instances.materials = material;
    instances.matrices = matrix->m;
    return instances;
}

static inline Matrix moved(float x) {
    return (Matrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1}};
}

// The quad, whose left edge follows bone 0 and whose right edge follows bone 1.
static inline ScoriaMeshDesc skinned_desc(void) {
    static const uint16_t joints[] = {0, 1, 1, 0};
    static const float weights[] = {1, 1, 1, 1};
    ScoriaMeshDesc desc = quad_desc();
    desc.weights_per_vertex = 1;
    desc.joints = joints;
    desc.weights = weights;
    return desc;
}

static inline ScoriaRenderer put_skinned(Stage *s, int cell) {
    const ScoriaMeshDesc desc = skinned_desc();
    const ScoriaMaterial material = new_tinted(s);
    ScoriaMesh mesh;
    OK(scoria_mesh_create(s->context, &desc, &mesh));
    return new_renderer(s, renderer_desc(mesh, &material, cell));
}

// Both bones go four cells to the right in four seconds.
static inline ScoriaAnimationClipDesc slide_desc(void) {
    static Matrix joints[4];
    joints[0] = joints[1] = moved(0);
    joints[2] = joints[3] = moved(4);
    ScoriaAnimationClipDesc desc = scoria_animation_clip_desc();
    desc.name = "slide";
    desc.bone_count = desc.frame_count = 2;
    desc.duration = 4;
    desc.joints = joints[0].m;
    return desc;
}

static inline ScoriaAnimationClip new_clip(Stage *s, ScoriaAnimationClipDesc desc) {
    ScoriaAnimationClip clip;
    OK(scoria_animation_clip_create(s->context, &desc, &clip));
    return clip;
}

static inline ScoriaPlayback playing(ScoriaAnimationClip clip) {
    ScoriaPlayback playback = scoria_playback();
    playback.clip = clip;
    return playback;
}

#endif
