// Turns a glTF file's key frames into evenly spaced frames of joint matrices.
#pragma once

#include "accessors.h"
#include "character.h"

// Each animation that moves a joint of the skin, or a node above one.
std::vector<Character::Animation> bake_animations(const tinygltf::Model &model, const tinygltf::Skin &skin);
