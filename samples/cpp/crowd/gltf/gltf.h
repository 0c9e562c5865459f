// Takes a character from a glTF file, which TinyGLTF reads.
#pragma once

#include "character.h"

// The meshes of the first skin in a .gltf or .glb file, with their base colours and every animation that moves them,
// scaled to the size of a person. Throws, naming the file and what is wrong with it.
Character load_gltf(const std::filesystem::path &path);
