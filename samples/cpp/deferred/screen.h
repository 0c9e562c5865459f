// The sample's own shader, whose passes all cover the screen: Lighting, Water, ToneMap and Inspect.
#pragma once

#include <scoria.h>

// A material of that shader. It holds nothing, so every texture comes from the globals.
ScoriaMaterial create_screen_material(ScoriaContext context);
