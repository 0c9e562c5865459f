// The sample's own characters, which are built from tubes.
#pragma once

#include "character.h"

// Eleven kinds, each with a walk, an idle, a wave and a jump.
std::vector<Character> build_figures();
