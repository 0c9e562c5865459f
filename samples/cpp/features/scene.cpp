// Builds the scene from five shapes and the standard shader.
#include "scene.h"

#include "random.h"
#include "sky.h"

namespace {

constexpr Vec3 TO_SUN = {-0.8f, 0.42f, 0.35f};

enum ShadingModel { STANDARD, SKIN, HAIR, EYE };

Vec3 all(float size) { return {size, size, size}; }

// Lays a shape's Y axis along Z.
Matrix upright(float radius, float half_depth) {
    return from_axes({radius, 0, 0}, {0, 0, half_depth}, {0, -radius, 0}, {0, 0, 0});
}

Matrix camera_to_world(const Matrix &view) {
    const Vec3 x = {view[0], view[4], view[8]}, y = {view[1], view[5], view[9]}, z = {view[2], view[6], view[10]};
    return from_axes(x, y, z, (x * view[12] + y * view[13] + z * view[14]) * -1);
}

} // namespace

Scene::Scene(scoria::ContextRef owner, scoria::DeferredPipelineRef pipeline)
    : context(owner), standard(context.standard_shader()), shapes(context), stone(matte({0.55f, 0.5f, 0.44f})),
      gold(matte({1, 0.76f, 0.34f}, 0.3f, 1)) {
    add_courtyard();
    add_shading_models();
    add_guard();
    add_treasure();
    add_portal();
    add_wand();

    scoria::Environment evening;
    evening.set_sun(TO_SUN * -1, {2.6f, 1.9f, 1.3f});
    pipeline.set_environment(evening);
    pipeline.set_sky(create_sky(context, TO_SUN));
    pipeline.set_lights(lights);
}

void Scene::update(float time, const Matrix &view) const {
    const float pace = 0.7f * time - 0.9f;
    const Matrix guard = place({-4.8f + 2 * std::sin(pace), 0, -1.6f}, all(1), 0.6f * std::cos(pace));
    const Matrix treasure = place({0, 2 + 0.08f * std::sin(2 * time), -0.5f}, all(1), 0.4f * time);
    for (const auto &[renderer, layer, local] : parts) {
        if (layer == GUARD) renderer.set_transform(multiply(guard, local));
        if (layer == TREASURE) renderer.set_transform(multiply(treasure, local));
        if (layer == HELD) renderer.set_transform(multiply(camera_to_world(view), local));
    }
}

scoria::Material Scene::matte(Vec3 color, float roughness, float metallic) const {
    scoria::Material material = standard.create_material("surface");
    material.set_vector("_BaseColor", {color.x, color.y, color.z, 1});
    material.set_float("_Roughness", roughness);
    material.set_float("_Metallic", metallic);
    return material;
}

scoria::Material Scene::glowing(Vec3 light) const {
    scoria::Material material = matte(all(0), 1, 1);
    material.set_vector("_EmissionColor", light);
    return material;
}

// The renderer keeps its material alive.
void Scene::add(ScoriaMesh mesh, ScoriaMaterial material, const Matrix &local, Layer layer) {
    scoria::RendererDesc desc(mesh, material, local);
    desc.layer = layer;
    desc.shadows = layer < PORTAL ? SCORIA_SHADOW_CASTING_ON : SCORIA_SHADOW_CASTING_OFF;
    parts.push_back({context.create_renderer(desc), layer, local});
}

void Scene::add_courtyard() {
    const scoria::Material tiles[] = {matte({0.3f, 0.27f, 0.25f}, 0.45f), matte({0.22f, 0.2f, 0.2f}, 0.35f)};
    add(shapes.drum, matte({0.08f, 0.11f, 0.06f}), place({0, -0.3f, 0}, {90, 0.1f, 90}));
    for (int x = -6; x <= 6; x++) {
        for (int z = -5; z <= 5; z++) {
            add(shapes.box, tiles[(x + z) & 1], place(Vec3{float(x), -0.1f, float(z)} * 1.3f, {0.635f, 0.13f, 0.635f}));
        }
    }

    const scoria::Material flame = glowing({9, 6, 3});
    add(shapes.box, stone, place({0, 4.2f, -6}, {8.2f, 0.2f, 0.5f}));
    for (const float x : {-7.5f, -4.5f, -1.5f, 1.5f, 4.5f, 7.5f}) {
        add(shapes.drum, stone, place({x, 2, -6}, {0.32f, 2, 0.32f}));
        add(shapes.box, stone, place({x, 0.15f, -6}, {0.45f, 0.15f, 0.45f}));
        add(shapes.box, stone, place({x, 3.9f, -6}, {0.45f, 0.1f, 0.45f}));
        if (x > 7) continue;
        add(shapes.drum, gold, place({x + 1.5f, 3.7f, -6}, {0.015f, 0.3f, 0.015f}));
        add(shapes.ball, flame, place({x + 1.5f, 3.3f, -6}, all(0.14f)));
        lights.push_back(scoria::Light::point({x + 1.5f, 3.3f, -6}, {5, 3, 1.3f}, 6));
    }
}

// From the left: standard, skin, hair and an eye, with a pane of glass before the first.
void Scene::add_shading_models() {
    const Vec3 colors[] = {{0.7f, 0.06f, 0.05f}, {0.8f, 0.5f, 0.38f}, {0.3f, 0.13f, 0.04f}, all(0.85f)};
    const auto add_ball = [&](ShadingModel model, Vec3 color, Vec3 offset, Vec3 size) {
        const scoria::Material material = matte(color, 0.4f);
        material.set_int("_ShadingModel", model);
        add(shapes.ball, material, place(Vec3{1.4f * float(model) - 2.1f, 0.75f, 3.6f} + offset, size));
    };
    for (const ShadingModel model : {STANDARD, SKIN, HAIR, EYE}) {
        add(shapes.drum, stone, place({1.4f * float(model) - 2.1f, 0.15f, 3.6f}, {0.4f, 0.15f, 0.4f}));
        add_ball(model, colors[model], all(0), all(0.45f));
    }
    add_ball(EYE, {0.05f, 0.25f, 0.12f}, {-0.05f, 0.05f, 0.19f}, all(0.29f));
    add_ball(EYE, all(0.01f), {-0.09f, 0.09f, 0.33f}, all(0.15f));

    const scoria::Material glass = matte(all(0), 0.1f);
    glass.set_vector("_BaseColor", {0.6f, 0.9f, 0.9f, 0.4f});
    glass.set_queue(3000);
    add(shapes.box, glass, place({-2.6f, 0.65f, 4.4f}, {0.7f, 0.65f, 0.02f}, 0.3f));
    parts.back().renderer.set_shadow_casting(SCORIA_SHADOW_CASTING_OFF);
    add(shapes.box, gold, place({-2.6f, 0.06f, 4.4f}, {0.74f, 0.06f, 0.06f}, 0.3f));
}

void Scene::add_guard() {
    const scoria::Material cloak = matte({0.45f, 0.05f, 0.05f}), steel = matte(all(0.8f), 0.35f, 1);
    add(shapes.box, stone, place({-3, 0.9f, 0}, {1.1f, 0.9f, 0.2f}));
    add(shapes.box, stone, place({-3, 1.85f, 0}, {1.2f, 0.06f, 0.28f}));
    add(shapes.ball, cloak, place({0, 1.25f, 0}, {0.42f, 0.6f, 0.32f}), GUARD);
    add(shapes.ball, steel, place({0, 2.05f, 0}, all(0.25f)), GUARD);
    add(shapes.drum, steel, place({0.6f, 1.3f, 0}, {0.025f, 1.3f, 0.025f}), GUARD);
    add(shapes.gem, steel, place({0.6f, 2.7f, 0}, {0.07f, 0.2f, 0.07f}), GUARD);
    for (const float x : {-0.17f, 0.17f}) add(shapes.drum, steel, place({x, 0.45f, 0}, {0.1f, 0.45f, 0.1f}), GUARD);
}

void Scene::add_treasure() {
    const scoria::Material emerald = matte({0.02f, 0.6f, 0.2f}, 0.15f);
    emerald.set_keyword("_FLAT_NORMALS_ON", true);
    add(shapes.drum, stone, place({0, 0.1f, -0.5f}, {0.9f, 0.1f, 0.9f}));
    add(shapes.drum, stone, place({0, 0.6f, -0.5f}, {0.45f, 0.5f, 0.45f}));
    add(shapes.ring, gold, upright(0.62f, 0.9f), TREASURE);
    add(shapes.gem, emerald, place(all(0), {0.34f, 0.42f, 0.34f}), TREASURE);
    lights.push_back(scoria::Light::spot({0, 6, 0.5f}, {0, -6, -1}, {45, 52, 65}, 12, 0.25f, 0.33f));
}

// The opening is a dark disc. The stars lie far to its sides too, but show only through it.
void Scene::add_portal() {
    const Matrix portal = place({3.9f, 1.7f, 0}, all(1), -0.35f);
    add(shapes.ring, gold, multiply(portal, upright(1.55f, 1.55f)));
    add(shapes.drum, glowing({0.06f, 0.01f, 0.18f}), multiply(portal, upright(1.5f, 0.01f)), PORTAL);
    lights.push_back(scoria::Light::point(transform(portal, {0, -0.8f, 0.7f}), {2, 0.6f, 4}, 5));

    const scoria::Material star = glowing({3, 2.4f, 4}), planet = matte({0.8f, 0.3f, 0.6f});
    const Matrix orbit = from_axes({0.95f, 0.3f, 0}, {-0.1f, 0.3f, 0.1f}, {0.1f, -0.3f, 0.95f}, {0.3f, -0.1f, -2});
    add(shapes.ball, planet, multiply(portal, place({0.3f, -0.1f, -2}, all(0.6f))), BEYOND);
    add(shapes.ring, stone, multiply(portal, orbit), BEYOND);
    Random random = {6};
    for (int count = 0; count < 150; count++) {
        const Vec3 position = {random.between(-4, 4), random.between(-1.6f, 2.5f), random.between(-4, -0.5f)};
        add(shapes.gem, star, multiply(portal, place(position, all(0.02f))), BEYOND);
    }
}

void Scene::add_wand() {
    const Matrix hand =
        from_axes({0.94f, 0.34f, 0}, {-0.3f, 0.82f, -0.49f}, {-0.17f, 0.46f, 0.87f}, {0.6f, -0.45f, -1});
    const auto held = [&](float along, Vec3 size) { return multiply(hand, place({0, along, 0}, size)); };
    add(shapes.drum, matte({0.2f, 0.09f, 0.04f}, 0.4f), held(0, {0.014f, 0.25f, 0.014f}), HELD);
    add(shapes.ring, gold, held(0.25f, {0.022f, 0.12f, 0.022f}), HELD);
    add(shapes.gem, glowing({3, 0.5f, 0.9f}), held(0.29f, {0.022f, 0.04f, 0.022f}), HELD);
}
