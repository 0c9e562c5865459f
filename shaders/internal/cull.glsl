// Culls for many views at once. src/plan/renderers/culls.rs lays out the table and the results.
//
// Each cull has a mask, with a bit for each member of each bucket, and after those a bit for each indirect command.
// Visible objects set their bits, in any order. The rank of a bit is the number that are set before it, and says where
// its instance or command goes. So the draws hold only what is visible, always in the same order, with no sort.
//
// The kernels are: groups, objects and parts, which set the bits; rank; and instances, runs and commands.

#include "objects.glsl"
#include "lod.glsl"

// In the table, which counts in vectors.
#define CULL_SIZE 9u
// Where a membership's bucket has this bit, the rest is a count, and its member is the first of that many in `parts`.
#define SEVERAL 0x80000000u
// An object with more parts than this is left to cull_parts.comp.
#define FEW_PARTS 32u
#define NONE 0xFFFFFFFFu

struct Membership { uint bucket; uint member; };
// Its members are as `Culls::add_cull` writes them. Those that end in `_at` are words of the results.
struct Cull {
    View view;
    uvec3 selection;
    uint mask_at;
    uint kept_bits; // Of each instance. An override material replaces the others.
    uint override_bits;
    uint instances_at;
    uint fades_at; // This and the rest may be NONE.
    uint visibility_at; // A bit for each object slot that is in the cull's subset.
    uint visible_at; // A word for each slot.
};
// One plan's draws from one cull. Its results are a count for each range, an offset for each, and the commands.
struct DrawList { uint mask_at; uint first_range; uint range_count; uint results_at; };
// Positions in the draw order, and the next range of their run. Only a run's first range has a first command.
struct Range { uint first; uint end; uint next; uint first_command; };

layout(binding = 3, std430) readonly buffer Table { uvec4 table[]; };
layout(binding = 6, std430) readonly buffer Members { uint members[]; };
layout(binding = 7, std430) readonly buffer Buckets { Bucket buckets[]; };
layout(binding = 8, std430) buffer Results { uint results[]; };
layout(binding = 9, std430) readonly buffer Memberships { Membership memberships[]; };
layout(binding = 10, std430) readonly buffer Parts { Membership parts[]; };
// By bucket: the position of the command that draws it.
layout(binding = 11, std430) readonly buffer Commands { uint command_positions[]; };

// `CullJob` in src/plan/renderers/culls.rs.
layout(push_constant) uniform Job {
    uint first_cull;
    uint cull_count;
    uint first_list;
    uint list_count;
    uint most_ranges;
    uint slot_count;
    uint part_count;
    uint capacity; // That of the spatial groups, or 0 where every slot is tested.
    uint member_words; // Of a mask. The ranks of its blocks of four words follow it.
    uint mask_words;
    uint header_at; // The arguments of cull_objects.comp's dispatch, and its number of tasks.
    uint tasks_at; // Each is a cull and a group.
};

#define GROUPS_BINDING 12
#include "groups.glsl"

Cull load_cull(uint number) {
    uint at = first_cull + number * CULL_SIZE;
    mat4 to_clip = mat4(uintBitsToFloat(table[at]), uintBitsToFloat(table[at + 1u]), uintBitsToFloat(table[at + 2u]),
                        uintBitsToFloat(table[at + 3u]));
    View view = View(to_clip, uintBitsToFloat(table[at + 4u]), uintBitsToFloat(table[at + 5u]));
    uvec4 a = table[at + 6u], b = table[at + 7u], c = table[at + 8u];
    return Cull(view, a.xyz, a.w, b.x, b.y, b.z, b.w, c.x, c.y);
}

DrawList load_list(uint number) {
    uvec4 entry = table[first_list + number];
    return DrawList(entry.x, entry.y, entry.z, entry.w);
}

Range load_range(DrawList list, uint number) {
    uvec4 entry = table[list.first_range + number];
    return Range(entry.x, entry.y, entry.z, entry.w);
}

// Says whether an object is visible, and gives its choice of LOD, or NONE where it has no levels.
bool is_visible(Cull cull, uint slot, out uint choice) {
    Object object = objects[slot];
    choice = NONE;
    return is_selected(object, cull.selection)
           && (cull.visibility_at == NONE || (results[cull.visibility_at + slot / 32u] >> slot % 32u & 1u) != 0u)
           && is_in_frustum(cull.view, transforms[slot], bounds[object.bounds])
           && (lods_of(object) == 0u || choose_lod(lods_of(object) - 1u, cull.view.lod_eye, transforms[slot], choice));
}

// Sets the bits of one part of a visible object, unless it is of another level.
void mark(uint mask_at, Membership part, uint choice) {
    if (choice == NONE || lod_pixels(choice, part.member) != 0u) {
        atomicOr(results[mask_at + part.member / 32u], 1u << part.member % 32u);
        uint position = command_positions[part.bucket], word = mask_at + member_words + position / 32u;
        // Most find it set, and a read contends less than an atomic does.
        if ((results[word] >> position % 32u & 1u) == 0u) {
            atomicOr(results[word], 1u << position % 32u);
        }
    }
}

// How many bits before this one are set, once cull_rank.comp has run.
uint rank(uint mask_at, uint bit) {
    uint block = bit / 128u, word = bit / 32u;
    uint before = results[mask_at + mask_words + block] + bitCount(results[mask_at + word] & (1u << bit % 32u) - 1u);
    for (uint earlier = block * 4u; earlier < word; earlier++) {
        before += bitCount(results[mask_at + earlier]);
    }
    return before;
}

uint command_rank(uint mask_at, uint position) {
    return rank(mask_at, 32u * member_words + position);
}
