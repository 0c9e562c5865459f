// The choice of a level of detail. src/scene/geometry/lods.rs makes the same, to the bit, and says what the numbers
// mean.

#define STEPS 32u

struct Lods { vec3 center; uint level_count; vec4 sides; vec2 levels[8]; };

// A byte for each member.
layout(binding = 4, std430) readonly buffer Levels { uint member_levels[]; };
layout(binding = 5, std430) readonly buffer AllLods { Lods lods[]; };

bool reaches(float size, float screen_size, float distance) {
    precise float least = screen_size * screen_size * distance;
    return size >= least;
}

// Says whether any level shows.
bool choose_lod(uint group, vec4 lod_eye, mat3x4 rows, out uint choice) {
    precise vec4 sides = ((rows[0] * rows[0] + rows[1] * rows[1]) + rows[2] * rows[2]) * lods[group].sides;
    precise float size = max(sides.x, max(sides.y, sides.z)) * abs(lod_eye.w);
    precise vec3 away = to_world(rows, lods[group].center) - lod_eye.xyz;
    precise float distance = lod_eye.w < 0.0 ? 1.0 : (away.x * away.x + away.y * away.y) + away.z * away.z;
    for (uint level = 0u; level < lods[group].level_count; level++) {
        vec2 least_and_step = lods[group].levels[level];
        if (reaches(size, least_and_step.x, distance)) {
            uint steps = 0u;
            for (uint more = STEPS / 2u; more > 0u; more /= 2u) {
                precise float screen_size = least_and_step.x + least_and_step.y * float(steps + more);
                steps += reaches(size, screen_size, distance) ? more : 0u;
            }
            choice = level * STEPS + STEPS - 1u - steps;
            return true;
        }
    }
    return false;
}

// A bit for each kind of pixel that shows a member.
uint lod_pixels(uint choice, uint member) {
    uint beyond = (member_levels[member / 4u] >> member % 4u * 8u & 0xFFu) - choice / STEPS;
    uint coarser = (1u << choice % STEPS) - 1u;
    return beyond == 0u ? ~coarser : beyond == 1u ? coarser : 0u;
}
