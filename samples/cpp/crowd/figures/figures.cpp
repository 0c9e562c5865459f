// The eleven kinds. A body is {leg, torso, arm, waist, chest, head, skin, shirt, trousers}, in metres.
#include "figures.h"

#include "modeller.h"

namespace {

constexpr Rgb WHITE = 0xF4F1EA, BLACK = 0x23252E, STEEL = 0xAAB4C0, GOLD = 0xF2C230, WOOD = 0x7A5230, RED = 0xC8352E;
constexpr Rgb PALE = 0xF2C9A5, TANNED = 0xCE9566, DARK = 0x8A5A3C, ORANGE = 0xF08A24;
constexpr float SIDES[] = {1, -1};

Character farmer() {
    Modeller m("farmer", {0.7f, 0.55f, 0.52f, 0.2f, 0.21f, 0.2f, TANNED, 0xD9604C, 0x3E64A0});
    m.tube(HEAD, 0xE3C578, {0, 0.1f, 0}, {0, 0.17f, 0}, 0.42f, 0.2f, 8);
    m.tube(HEAD, 0xE3C578, {0, 0.15f, 0}, {0, 0.3f, 0}, 0.2f, 0.15f, 8);
    m.tube(HIPS, 0x3E64A0, {0, -0.08f, 0}, {0, 0.33f, 0}, 0.22f, 0.22f, 8, 0.85f);
    return m.finish();
}

Character knight() {
    Modeller m("knight", {0.72f, 0.6f, 0.55f, 0.2f, 0.27f, 0.19f, STEEL, STEEL, 0x6A7380});
    m.tube(HEAD, BLACK, {0, 0.03f, 0.1f}, {0, 0.03f, 0.2f}, 0.19f, 0.17f, 4, 0.22f);
    m.tube(HEAD, RED, {0, 0.15f, 0.03f}, {0, 0.42f, -0.12f}, 0.03f, 0.09f, 5, 1.8f);
    m.tube(LEFT_FOREARM, 0x2F55B0, {0.03f, -0.14f, 0.09f}, {0.05f, -0.14f, 0.14f}, 0.24f, 0.2f, 6, 1.2f);
    m.tube(RIGHT_FOREARM, WHITE, {0, -0.33f, 0}, {0, 0.05f, 0.7f}, 0.05f, 0.015f, 4);
    return m.finish();
}

Character wizard() {
    Modeller m("wizard", {0.7f, 0.6f, 0.55f, 0.19f, 0.2f, 0.19f, PALE, 0x5B3FA8, 0x3A2870});
    m.tube(HIPS, 0x5B3FA8, {0, -0.55f, 0}, {0, 0.1f, 0}, 0.38f, 0.2f, 8);
    m.tube(HEAD, 0x46308A, {0, 0.1f, 0}, {0, 0.15f, 0}, 0.36f, 0.2f, 8);
    m.tube(HEAD, 0x46308A, {0, 0.13f, 0}, {0, 0.72f, -0.08f}, 0.2f, 0.01f, 8);
    m.tube(HEAD, WHITE, {0, -0.05f, 0.12f}, {0, -0.5f, 0.22f}, 0.15f, 0.01f, 5, 0.7f);
    m.tube(RIGHT_FOREARM, WOOD, {0, -0.9f, -0.12f}, {0, 0.65f, 0.3f}, 0.025f, 0.03f, 4);
    m.ball(RIGHT_FOREARM, 0x6FE6F0, {0, 0.7f, 0.31f}, 0.08f, 4);
    return m.finish();
}

Character robot() {
    Modeller m("robot", {0.75f, 0.62f, 0.7f, 0.24f, 0.36f, 0.17f, 0x7FC4C9, 0x4FA3AB, 0x4A515C, 4});
    m.tube(HEAD, 0x7FC4C9, {0, -0.13f, 0}, {0, 0.19f, 0}, 0.31f, 0.31f, 4, 0.75f);
    m.tube(HEAD, 0x4A515C, {0, 0.19f, 0}, {0, 0.42f, 0}, 0.02f, 0.02f, 4);
    m.ball(HEAD, RED, {0, 0.44f, 0}, 0.06f, 4);
    m.tube(CHEST, GOLD, {0, 0.08f, 0.1f}, {0, 0.08f, 0.21f}, 0.15f, 0.15f, 4, 0.6f);
    for (const float side : SIDES) {
        m.tube(HEAD, GOLD, {side * 0.1f, 0.05f, 0}, {side * 0.1f, 0.05f, 0.19f}, 0.06f, 0.06f);
    }
    return m.finish();
}

Character chef() {
    Modeller m("chef", {0.55f, 0.62f, 0.5f, 0.35f, 0.26f, 0.2f, DARK, WHITE, BLACK});
    m.tube(HEAD, WHITE, {0, 0.11f, 0}, {0, 0.4f, 0}, 0.18f, 0.19f, 8);
    m.ball(HEAD, WHITE, {0, 0.46f, 0}, 0.23f);
    m.tube(CHEST, RED, {0, 0.27f, 0}, {0, 0.35f, 0}, 0.22f, 0.16f);
    m.tube(RIGHT_FOREARM, BLACK, {0, -0.3f, 0}, {0, -0.3f, 0.25f}, 0.025f, 0.025f, 4);
    m.tube(RIGHT_FOREARM, BLACK, {0, -0.32f, 0.38f}, {0, -0.27f, 0.38f}, 0.14f, 0.18f, 8);
    return m.finish();
}

Character king() {
    Modeller m("king", {0.6f, 0.6f, 0.5f, 0.28f, 0.25f, 0.2f, TANNED, 0xA82444, WHITE});
    m.tube(CHEST, 0x7C1630, {0, -0.75f, -0.3f}, {0, 0.28f, -0.12f}, 0.48f, 0.27f, 6, 0.3f);
    m.tube(CHEST, WHITE, {0, 0.2f, 0}, {0, 0.33f, 0}, 0.33f, 0.2f, 8, 0.85f);
    m.tube(HEAD, GOLD, {0, 0.12f, 0}, {0, 0.23f, 0}, 0.19f, 0.2f, 8);
    for (int point = 0; point < 5; point++) {
        const Vec3 outwards = {std::sin(float(point) * 0.4f * PI), 0, std::cos(float(point) * 0.4f * PI)};
        m.tube(HEAD, GOLD, outwards * 0.14f + Vec3{0, 0.2f, 0}, outwards * 0.2f + Vec3{0, 0.4f, 0}, 0.07f, 0.005f, 3);
    }
    return m.finish();
}

Character viking() {
    Modeller m("viking", {0.62f, 0.68f, 0.62f, 0.28f, 0.38f, 0.21f, PALE, 0x4C7A4A, WOOD});
    m.tube(HEAD, STEEL, {0, 0.09f, 0}, {0, 0.27f, 0}, 0.24f, 0.1f, 8);
    m.tube(HEAD, 0xD2691E, {0, -0.05f, 0.12f}, {0, -0.42f, 0.3f}, 0.2f, 0.06f, 5, 0.7f);
    m.tube(HIPS, BLACK, {0, 0.05f, 0}, {0, 0.16f, 0}, 0.29f, 0.3f, 8, 0.82f);
    for (const float side : SIDES) {
        m.tube(HEAD, WHITE, {side * 0.16f, 0.14f, 0}, {side * 0.4f, 0.46f, 0}, 0.07f, 0.01f, 4);
    }
    return m.finish();
}

Character astronaut() {
    Modeller m("astronaut", {0.62f, 0.55f, 0.52f, 0.26f, 0.29f, 0.28f, WHITE, ORANGE, ORANGE});
    m.ball(HEAD, 0x1D3557, {0, 0.01f, 0.17f}, 0.2f, 8, 0.8f);
    m.tube(CHEST, WHITE, {0, -0.25f, -0.3f}, {0, 0.33f, -0.3f}, 0.34f, 0.34f, 4, 0.55f);
    m.tube(CHEST, WHITE, {0, 0.02f, 0.1f}, {0, 0.02f, 0.27f}, 0.16f, 0.16f, 4, 0.7f);
    return m.finish();
}

Character bear() {
    Modeller m("bear", {0.5f, 0.85f, 0.62f, 0.46f, 0.36f, 0.29f, 0x80522F, 0x80522F, 0x6B4326});
    m.ball(HIPS, 0xD9B184, {0, 0.3f, 0.24f}, 0.28f, 6, 0.6f);
    m.tube(HEAD, 0xD9B184, {0, -0.08f, 0.2f}, {0, -0.08f, 0.38f}, 0.13f, 0.09f);
    m.tube(HEAD, BLACK, {0, -0.04f, 0.36f}, {0, -0.04f, 0.41f}, 0.05f, 0.04f, 4);
    for (const float side : SIDES) {
        m.tube(HEAD, WOOD, {side * 0.22f, 0.26f, -0.04f}, {side * 0.22f, 0.26f, 0.04f}, 0.1f, 0.1f);
    }
    return m.finish();
}

Character penguin() {
    Modeller m("penguin", {0.2f, 0.65f, 0.42f, 0.32f, 0.24f, 0.21f, 0x2E3445, 0x2E3445, ORANGE});
    m.ball(HIPS, WHITE, {0, 0.26f, 0.15f}, 0.27f, 6, 0.65f);
    m.ball(HEAD, WHITE, {0, -0.01f, 0.09f}, 0.15f, 6, 0.78f);
    m.tube(HEAD, ORANGE, {0, -0.04f, 0.17f}, {0, -0.06f, 0.38f}, 0.07f, 0.005f, 4, 0.7f);
    return m.finish();
}

Character rabbit() {
    Modeller m("rabbit", {0.38f, 0.42f, 0.36f, 0.22f, 0.16f, 0.21f, WHITE, 0xF29BB5, WHITE});
    m.ball(HIPS, WHITE, {0, 0.03f, -0.23f}, 0.1f, 5);
    m.tube(HEAD, 0xE86A8C, {0, -0.04f, 0.18f}, {0, -0.04f, 0.25f}, 0.04f, 0.02f, 4);
    for (const float side : SIDES) {
        const Vec3 root = {side * 0.08f, 0.15f, 0}, middle = {side * 0.13f, 0.45f, 0}, tip = {side * 0.19f, 0.68f, 0};
        m.tube(HEAD, WHITE, root, middle, 0.05f, 0.1f, 4, 0.5f);
        m.tube(HEAD, WHITE, middle, tip, 0.1f, 0.02f, 4, 0.5f);
    }
    return m.finish();
}

} // namespace

std::vector<Character> build_figures() {
    return {farmer(), knight(), wizard(), robot(), chef(), king(), viking(), astronaut(), bear(), penguin(), rabbit()};
}
