// The sample's own shaders, whose sources are in shaders/.
#pragma once

#include <scoria.hpp>

// Its passes are ShadowCaster, Forward and Outline.
scoria::Shader create_character_shader(scoria::ContextRef context);

// Its one pass, Backdrop, covers the screen with the sky and the ground.
scoria::Shader create_backdrop_shader(scoria::ContextRef context);
