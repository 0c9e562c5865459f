// Builds one figure: a body of given proportions, and then whatever it wears or holds.
#pragma once

#include "skeleton.h"

using Rgb = uint32_t; // 0xRRGGBB, in sRGB.

struct Body {
    float leg, torso, arm;    // Lengths.
    float waist, chest, head; // Radii.
    Rgb skin, shirt, trousers;
    int sides = 8;
};

class Modeller {
  public:
    // Adds a torso, limbs, and a head with eyes.
    Modeller(const char *name, const Body &b);

    // Places are measured from the joint that carries the shape. Four sides make a box, and `depth` flattens it.
    void tube(Joint joint, Rgb color, Vec3 from, Vec3 to, float from_radius, float to_radius, int sides = 6,
              float depth = 1);
    void ball(Joint joint, Rgb color, Vec3 centre, float radius, int sides = 6, float depth = 1);

    Character finish();

  private:
    // One that follows two joints lies halfway between them, and so bends smoothly.
    struct Ring {
        Vec3 centre;
        float radius;
        Joint joint, second_joint;
    };

    void add_rings(Rgb color, const std::vector<Ring> &rings, int sides, float depth = 1);
    void add_limb(Rgb color, Joint upper, Joint lower, float radius);

    Character figure;
    Skeleton rest = {};
};
