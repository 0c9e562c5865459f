// The evening sky, which is both the background and the ambient light.
#pragma once

#include <scoria.hpp>

#include "maths.h"

scoria::Texture create_sky(scoria::ContextRef context, Vec3 to_sun);
