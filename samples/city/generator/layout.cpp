// Lays the city out: a grid of blocks on both banks of a river, with towers on the far one and a bridge between.
#include "model.h"

#include <map>

#include "patterns.h"
#include "shapes.h"

namespace {

constexpr int WEST = -6, EAST = 44, NORTH = -44, SOUTH = 7; // The grid's edges, in blocks.
constexpr int FAR_BANK = -5;                                // The river flows between this street and street 0.
constexpr float BRIDGE = 3 * BLOCK, QUAY = 36;
constexpr Vec3 DOWNTOWN = {520, 0, -760}, MIDTOWN = {1600, 0, -1050};

template <typename T> int append(std::vector<T> &list, T item) {
    list.push_back(std::move(item));
    return int(list.size()) - 1;
}

// 1 at the centre, and falling smoothly to a quarter at `radius`.
float nearness(Vec3 point, Vec3 centre, float radius) {
    const float falloff = 1 + dot(point - centre, point - centre) / (radius * radius);
    return 1 / (falloff * falloff);
}

// Members are made in the order written, which fixes what each of them draws from `random`.
struct Builder {
    using Palette = std::vector<int>;

    Random random;
    City city = {};
    std::map<std::array<int, 4>, int> tier_meshes = {};

    int mesh(Mesh mesh) { return append(city.meshes, std::move(mesh)); }
    int material(Material material) { return append(city.materials, material); }
    int light(Vec3 emission) { return material({{0, 0, 0}, 1, 0, emission}); }
    int pick(const Palette &palette) { return palette[random.below(int(palette.size()))]; }
    int add(Object object) { return append(city.objects, std::move(object)); }

    Palette palette(std::initializer_list<Vec3> colors, Material like = {}) {
        Palette palette;
        for (const Vec3 color : colors) {
            like.color = color;
            palette.push_back(material(like));
        }
        return palette;
    }

    Palette facades(std::initializer_list<Facade> styles, std::initializer_list<Vec3> colors) {
        Palette all;
        for (const Facade style : styles) {
            const int pattern = append(city.patterns, paint_facade(style, random));
            for (const Vec3 color : colors) all.push_back(material({color, 1, 1, {1.7f, 1.45f, 1.15f}, pattern}));
        }
        return all;
    }

    const int box = mesh(unit_solid(4, {{1, 0}, {1, 1}, {0, 1}})), spire = mesh(unit_solid(4, {{1, 0}, {0, 1}}));
    const int tank = mesh(unit_solid(7, {{0.6f, 0}, {0.6f, 0.25f}, {1, 0.26f}, {1, 0.8f}, {0, 1}}));
    const int hull = mesh(unit_solid(6, {{0.8f, 0}, {1, 1}, {0, 1}})), band = mesh(unit_solid(8, {{1, 0}, {1, 1}}));
    const int car = mesh(car_mesh()), tree = mesh(tree_mesh()), lamp = mesh(lamp_mesh());

    const Palette houses = facades({{4, 6, 1, 0.2f, 1}, {3, 7, 0.8f, 0.2f, 2}},
                                   {{0.42f, 0.17f, 0.1f}, {0.5f, 0.28f, 0.17f}, {0.62f, 0.52f, 0.4f},
                                    {0.3f, 0.16f, 0.12f}, {0.7f, 0.68f, 0.62f}, {0.36f, 0.36f, 0.38f}});
    const Palette offices = facades({{4, 1, 1, 0.2f, 1}, {1, 6, 1, 0.25f, 2}},
                                    {{0.72f, 0.62f, 0.48f}, {0.75f, 0.74f, 0.72f}, {0.48f, 0.33f, 0.24f}});
    const Palette glazed = facades({{1, 1, 0.3f, 0.75f, 2}, {0, 2, 0.25f, 0.7f, 4}},
                                   {{0.25f, 0.5f, 0.7f}, {0.2f, 0.42f, 0.5f}, {0.6f, 0.7f, 0.8f}, {0.16f, 0.2f, 0.3f}});
    const Palette roofs = palette({{0.1f, 0.1f, 0.11f}, {0.2f, 0.19f, 0.18f}, {0.3f, 0.3f, 0.3f}});
    const Palette tiles = palette({{0.33f, 0.11f, 0.06f}, {0.24f, 0.1f, 0.07f}, {0.1f, 0.11f, 0.14f}});
    const Palette leaves = palette({{0.05f, 0.11f, 0.03f}, {0.08f, 0.14f, 0.03f}, {0.03f, 0.08f, 0.035f},
                                    {0.14f, 0.15f, 0.03f}, {0.26f, 0.12f, 0.03f}}, {{}, 1});
    const Palette paints = palette({{0.8f, 0.8f, 0.8f}, {0.9f, 0.55f, 0.02f}, {0.5f, 0.03f, 0.02f}, {0.04f, 0.1f, 0.3f},
                                    {0.03f, 0.03f, 0.03f}}, {{}, 0.3f});
    const int stone = material({{0.42f, 0.38f, 0.33f}}), steel = material({{0.5f, 0.52f, 0.55f}, 0.5f, 0.5f});
    const int grass = material({{0.08f, 0.16f, 0.035f}}), wood = material({{0.16f, 0.09f, 0.05f}});
    const int dark = material({{0.05f, 0.05f, 0.06f}}), white = material({{0.85f, 0.85f, 0.85f}});
    const int copper = material({{0.2f, 0.45f, 0.38f}, 0.5f}), vermilion = material({{0.6f, 0.09f, 0.04f}, 0.6f});
    const int warm_light = light({30, 14, 4}), red_light = light({12, 0.3f, 0.15f});
    const int headlight = light({14, 11, 7}), crown_light = light({4, 2.4f, 1});

    // A stack of storeys inside a parapet. Those of one size share a mesh. Returns the middle of its roof.
    Vec3 add_tier(Vec3 base, int bays_x, int bays_z, int storeys, int sides, int facade, int roof) {
        const Vec3 size = {bays_x * BAY, storeys * STOREY, bays_z * BAY};
        const auto [known, is_new] = tier_meshes.try_emplace({bays_x, bays_z, storeys, sides});
        if (is_new) {
            const float rim = 1 + 1 / size.y, inside = 1 - 1.2f / size.x;
            const std::vector<Ring> profile = {{1, 0}, {1, rim}, {inside, rim, 1}, {inside, 1, 1}, {0, 1, 2}};
            known->second = mesh(solid({0, 0, 0}, size, sides, profile, random.below(32) * BAY));
        }
        add({known->second, {facade, stone, roof}, place(base, {1, 1, 1}, random.below(2) * PI)});
        return base + Vec3{0, size.y, 0};
    }

    void add_roof_clutter(Vec3 roof, float reach) {
        for (int count = 2 + random.below(3); count > 0; count--) {
            const Vec3 at = roof + Vec3{random.between(-reach, reach), 0, random.between(-reach, reach)};
            const Vec3 size = {random.between(1.5f, 5), random.between(1, 3.2f), random.between(1.5f, 5)};
            if (random.chance(0.15f)) add({tank, {wood}, place(at, {3, 6, 3})});
            else add({box, {random.chance(0.5f) ? steel : stone}, place(at, size)});
        }
    }

    void add_tower(Vec3 base, int bays, int storeys) {
        const bool glass = random.chance(0.55f);
        const int facade = pick(glass ? glazed : offices), sides = glass && random.chance(0.3f) ? 12 : 4;
        const int roof = pick(roofs), depth = sides == 4 ? random.below(3) : 0;
        Vec3 top = add_tier(base, bays, bays, 3, 4, pick(offices), roof);
        bays -= 1;
        for (int left = storeys, setbacks = random.below(3) + !glass; setbacks >= 0 && bays > 4; setbacks--) {
            const int height = setbacks > 0 ? left * 2 / 3 : left;
            top = add_tier(top, bays, bays - depth, height + 1, sides, facade, roof);
            left -= height;
            bays -= 2 + bays / 14;
        }
        const float width = bays * BAY;
        if (storeys > 30 && !glass && random.chance(0.6f)) {
            add({spire, {copper}, place(top, {width, width * 1.3f, width})});
        } else {
            add({box, {steel}, place(top, {width * 0.6f, 5, width * 0.5f})});
            add_roof_clutter(top, width * 0.4f);
        }
        if (storeys > 55) {
            const float mast = storeys * random.between(0.4f, 0.8f);
            add({spire, {white}, place(top, {3, mast, 3})});
            add({box, {red_light}, place(top + Vec3{0, mast - 2, 0}, {1.4f, 1.4f, 1.4f})});
        }
    }

    // The tallest tower narrows in many steps, each with a band of light.
    void add_landmark(Vec3 top) {
        for (int bays = 20; bays >= 5; bays -= 3) {
            top = add_tier(top, bays, bays, bays * bays / 11 + 2, 8, glazed[2], steel);
            add({band, {crown_light}, place(top, {bays * BAY + 0.5f, 1.2f, bays * BAY + 0.5f})});
        }
        add({spire, {white}, place(top, {6, 60, 6})});
    }

    void add_tree(Vec3 at, float height) {
        const float size = height * random.between(0.7f, 1.3f);
        add({tree, {wood, pick(leaves)}, place(at, {size, size, size}, random.between(0, 2 * PI))});
    }

    void add_park(Vec3 centre, float width, float depth) {
        add({box, {grass}, place(centre, {width, 0.3f, depth})});
        for (int count = int(width * depth / 85); count > 0; count--) {
            add_tree(centre + Vec3{width * random.between(-0.5f, 0.5f), 0, depth * random.between(-0.5f, 0.5f)}, 8.5f);
        }
    }

    // Lamps and trees along the kerb, around a park, one tower, or lots of smaller buildings.
    void add_block(Vec3 centre) {
        constexpr float SIDE = BLOCK - STREET;
        const bool detailed = length(centre) < 1100;
        // How strongly the block tends to towers, from 0 to about 1.
        const float busy = centre.z > 0 ? 0 : nearness(centre, DOWNTOWN, 520) + 0.7f * nearness(centre, MIDTOWN, 520);
        for (int side = 0; detailed && side < 4; side++) {
            const Vec3 out = {float((side == 0) - (side == 1)), 0, float((side == 2) - (side == 3))};
            for (int step = -2; step <= 2; step++) {
                const Vec3 at = centre + out * (SIDE / 2 + 2.5f) + cross(out, {0, step * LAMP_SPACING / 2, 0});
                if (step % 2 == 0) add({lamp, {dark, warm_light}, place(at)});
                else if (random.chance(0.7f)) add_tree(at, 7);
            }
        }
        const bool by_bridge = centre.z > 0 && centre.z < 2 * BLOCK && centre.x == BRIDGE - BLOCK / 2;
        if (by_bridge || (detailed && busy < 0.3f && random.chance(0.08f))) return add_park(centre, SIDE, SIDE);
        if (length(centre - DOWNTOWN) < 1) return add_landmark(centre);
        if (random.chance(busy * 0.6f)) {
            const int bays = 13 + random.below(6);
            return add_tower(centre, bays, 14 + int(busy * random.between(25, 95)));
        }
        const int lots = busy > 0.15f || length(centre) > 1700 ? 2 : 3, bays = int(SIDE / BAY) / lots;
        for (int lot = 0; lot < lots * lots; lot++) {
            const Vec3 cell = {lot % lots + 0.5f, 0, lot / lots + 0.5f};
            const Vec3 at = centre + (cell * (1.0f / lots) - Vec3{0.5f, 0, 0.5f}) * SIDE;
            if (lots == 2 && random.chance(0.025f + busy * 0.6f)) {
                add_tower(at, bays, 8 + int((0.3f + busy) * random.between(4, 36)));
            } else if (lots == 3 && lot == 4) {
                add_tree(at, 11);
            } else {
                const int storeys = 2 + random.below(random.chance(0.12f + 2 * busy) ? 10 : 4);
                const int depth = bays - random.below(2), facade = pick(houses);
                const Vec3 roof = add_tier(at, bays, depth, storeys, 4, facade, pick(roofs));
                if (storeys < 5 && random.chance(0.35f)) {
                    add({spire, {pick(tiles)}, place(roof + Vec3{0, 1, 0}, {bays * BAY + 1, 4.5f, depth * BAY + 1})});
                } else if (detailed) {
                    add_roof_clutter(roof, bays * BAY * 0.28f);
                }
            }
        }
    }

    // The river with its boats, and each bank as one slab of streets behind a planted quay.
    void add_banks() {
        const int pattern = append(city.patterns, paint_streets(random));
        const int streets = material({{1, 1, 1}, 0.85f, 0, {3.2f, 1.25f, 0.25f}, pattern});
        const int water = material({{0.01f, 0.025f, 0.035f}, 1, 0, {0, 0, 0}, -1, true});
        constexpr float REACH = 20000;
        add({mesh(unit_solid(4, {{1, 0}, {0, 0}})), {water}, place({0, WATER_LEVEL, 0}, {REACH, 1, 1000})});
        for (const float inland : {1.0f, -1.0f}) {
            const float shore = (inland > 0 ? 0 : FAR_BANK * BLOCK) - inland * QUAY;
            const Vec3 base = {0, WATER_LEVEL, shore + inland * REACH / 2}, size = {REACH, -WATER_LEVEL, REACH};
            add({mesh(solid(base, size, 4, {{1, 0}, {1, 1}, {0, 1, 1}})), {stone, streets}, place({0, 0, 0})});
            for (float x = WEST * BLOCK; x < 30 * BLOCK; x += BLOCK / 4) {
                add({lamp, {dark, warm_light}, place({x + 5, 0, shore + inland})});
                add({box, {stone}, place({x, 0, shore + inland * 3}, {BLOCK / 4, 0.2f, 6})});
                if (x != BRIDGE) add_park({x, 0, shore + inland * 17}, BLOCK / 4, 22);
            }
        }
        for (int count = 0; count < 16; count++) {
            const Vec3 at = {random.between(-200, 1500), WATER_LEVEL, random.between(FAR_BANK * BLOCK + 70, -70)};
            const float size = random.between(0.4f, 0.9f), yaw = random.between(-0.4f, 0.4f);
            add({hull, {white}, place(at, Vec3{24, 2.4f, 7} * size, yaw)});
            add({box, {pick(offices)}, place(at, Vec3{10, 5, 4.5f} * size, yaw)});
            add({lamp, {white, warm_light}, place(at, Vec3{1, 1.2f, 1} * size)});
        }
    }

    // A suspension bridge, whose cables sag as parabolas from two towers.
    void add_bridge() {
        constexpr float HALF = -FAR_BANK * BLOCK / 2, TOWER = 100, HEIGHT = 68, STEP = 10;
        const Vec3 middle = {BRIDGE, 0, -HALF};
        const auto cable = [](float z) {
            const float rise = std::abs(z) < TOWER ? z / TOWER : (HALF - 20 - std::abs(z)) / (HALF - 20 - TOWER);
            return Vec3{0, 3 + (HEIGHT - 3) * rise * rise, z};
        };
        const int deck = material({{0.06f, 0.06f, 0.07f}, 0.9f, 0, {0.1f, 0.045f, 0.012f}});
        add({box, {deck}, place(middle - Vec3{0, 2, 0}, {STREET, 2.25f, 2 * HALF - STREET})});
        for (const float side : {-STREET / 2, STREET / 2}) {
            const Vec3 edge = middle + Vec3{side, 0, 0};
            add({box, {vermilion}, place(edge - Vec3{0, 2.5f, 0}, {1, 3.5f, 2 * (HALF - QUAY)})});
            for (float z = 20 - HALF; z < HALF - 20; z += STEP) {
                add({box, {vermilion}, bar(edge + cable(z), edge + cable(z + STEP), 1)});
                add({box, {vermilion}, bar(edge + Vec3{0, 0, z}, edge + cable(z), 0.35f)});
                add({box, {warm_light}, place(edge + cable(z), {0.8f, 1.2f, 0.8f})});
                add({box, {white}, place(middle + Vec3{side * 0.35f, 0, z}, {0.3f, 0.3f, 4})});
            }
            for (const float z : {-TOWER, TOWER}) {
                add({box, {stone}, place(edge + Vec3{0, WATER_LEVEL, z}, {9, 6, 12})});
                add({box, {vermilion}, place(edge + Vec3{0, -1, z}, {3.5f, HEIGHT + 4, 5})});
                for (const float y : {22.0f, 44.0f, HEIGHT - 4}) {
                    add({box, {vermilion}, place(middle + Vec3{side / 2, y, z}, {STREET / 2, 4, 3})});
                }
            }
        }
    }

    // Fills both sides of a street. The cars of a lane share a speed, so they keep their distance.
    void add_traffic(Vec3 from, Vec3 to, float spacing) {
        for (const float lane : {1.8f, 5.2f, -1.8f, -5.2f}) {
            const Vec3 along = normalize(to - from), start = (lane > 0 ? from : to) + cross(along, {0, lane, 0});
            Car next = {0, start, along * (lane > 0 ? 1.0f : -1.0f), length(to - from), 0, random.between(8, 14)};
            while ((next.offset += random.between(7, 2 * spacing)) < next.lane_length) {
                const Vec3 up = {0, 1, 0};
                const Matrix pose = from_axes(cross(up, next.heading), up, next.heading, next.position(0));
                next.object = add({car, {pick(paints), dark, headlight, red_light}, pose});
                city.cars.push_back(next);
            }
        }
    }

    City build() {
        add_banks();
        add_bridge();
        for (int row = NORTH; row < SOUTH; row++) {
            for (int column = WEST; column < EAST && (row < FAR_BANK || row >= 0); column++) {
                add_block({(column + 0.5f) * BLOCK, 0, (row + 0.5f) * BLOCK});
            }
        }
        for (float x = WEST * BLOCK; x <= 10 * BLOCK; x += BLOCK) {
            if (x == BRIDGE) add_traffic({x, 0, SOUTH * BLOCK}, {x, 0, -14 * BLOCK}, 14);
            else add_traffic({x, 0, SOUTH * BLOCK}, {x, 0, 0}, 40);
        }
        for (int row = FAR_BANK - 2; row < SOUTH; row += row == FAR_BANK ? -FAR_BANK : 1) {
            add_traffic({WEST * BLOCK, 0, row * BLOCK}, {14 * BLOCK, 0, row * BLOCK}, 40);
        }
        return std::move(city);
    }
};

} // namespace

City generate_city(uint64_t seed) { return Builder{{seed}}.build(); }
