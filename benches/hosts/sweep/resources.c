// Textures and buffers.
#include "stage.h"

void sweep_textures(void) {
    ScoriaTexture *textures = array_of(sizeof *textures);
    ScoriaReadback *readbacks = array_of(sizeof *readbacks);
    uint32_t texels[64 * 64], width, height;
    const uint32_t *sizes = input.sizes;
    EACH("create", textures[at] = create_texture(sizes[at], sizes[at], 0));
    EACH("update", check(scoria_texture_update(textures[at], input.noise + 1, 4 * sizes[at] * sizes[at])));
    EACH("get-size", check(scoria_texture_size(stage.context, textures[at], &width, &height)));
    EACH("request", check(scoria_request_texture_readback(stage.context, textures[at], 0, 0, &readbacks[at])));
    EACH("read", read_back(readbacks[at], texels));
    ONE("replace-one", check(scoria_texture_release(textures[at])); textures[at] = create_texture(64, 64, 0));
    EACH("release", check(scoria_texture_release(textures[at])));
    EACH("create-with-mips", textures[at] = create_texture(sizes[at], sizes[at], 1));
    EACH("create-target", textures[at] = create_target(sizes[at], SCORIA_FORMAT_RGBA8));
}

// Its things are rows of 1,024 texels.
void sweep_image(void) {
    const size_t rows = input.count;
    void *texels = array_of(4096);
    ScoriaTexture texture;
    ScoriaReadback readback;
    STEP("create", rows, texture = create_texture(1024, rows, 0));
    STEP("update", rows, check(scoria_texture_update(texture, input.noise + 1, rows * 4096)));
    STEP("request", rows, check(scoria_request_texture_readback(stage.context, texture, 0, 0, &readback)));
    STEP("read", rows, read_back(readback, texels));
    STEP("release", rows, check(scoria_texture_release(texture)));
    STEP("create-with-mips", rows, texture = create_texture(1024, rows, 1));
}

void sweep_buffers(void) {
    ScoriaBuffer *buffers = array_of(sizeof *buffers), large;
    ScoriaReadback *readbacks = array_of(sizeof *readbacks);
    float words[64 * 16];
    EACH("create", check(scoria_buffer_create(stage.context, NULL, NULL, 64 * input.sizes[at], &buffers[at])));
    EACH("update", check(scoria_buffer_update(buffers[at], 0, input.noise, 64 * input.sizes[at])));
    EACH("request", check(scoria_request_buffer_readback(stage.context, buffers[at], &readbacks[at])));
    EACH("read", read_back(readbacks[at], words));
    EACH("release", check(scoria_buffer_release(buffers[at])));
    check(scoria_buffer_create(stage.context, NULL, NULL, 64 * input.count, &large));
    EACH("update-range", check(scoria_buffer_update(large, 64 * at, input.noise, 32)));
}
