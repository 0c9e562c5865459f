// Presents four coloured quarters in a Win32 window, which it then resizes, minimises and restores.
//
// After each stage it prints the stage's name, and waits for a line of input while the test looks at the screen.
#include <scoria.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

// More than any swapchain has images.
enum { FRAMES = 8 };

typedef struct Host {
    ScoriaContext context;
    ScoriaWindow window;
} Host;

static void expect(ScoriaStatus status, ScoriaStatus expected) {
    if (status != expected) {
        fprintf(stderr, "status %u instead of %u: %s\n", (unsigned)status, (unsigned)expected, scoria_last_error());
        exit(EXIT_FAILURE);
    }
}

static void check(ScoriaStatus status) {
    expect(status, SCORIA_STATUS_OK);
}

static void handle_messages(void) {
    MSG message;
    while (PeekMessageA(&message, NULL, 0, 0, PM_REMOVE)) {
        DispatchMessageA(&message);
    }
}

// Red and green, above blue and a grey of linear 0.5.
static ScoriaTexture create_picture(ScoriaContext context, uint32_t width, uint32_t height) {
    static const float colors[2][2][4] = {{{1, 0, 0, 1}, {0, 1, 0, 1}}, {{0, 0, 1, 1}, {0.5f, 0.5f, 0.5f, 1}}};
    float(*texels)[4] = calloc(width * height, sizeof *texels);
    for (uint32_t i = 0; i < width * height; i++) {
        memcpy(texels[i], colors[i / width >= height / 2][i % width >= width / 2], sizeof *texels);
    }
    ScoriaTexture picture;
    ScoriaTextureDesc desc = scoria_texture_desc();
    desc.format = SCORIA_FORMAT_RGBA32F;
    desc.width = width;
    desc.height = height;
    desc.data = texels;
    desc.data_size = width * height * sizeof *texels;
    check(scoria_texture_create(context, &desc, &picture));
    free(texels);
    return picture;
}

static void present(Host host, ScoriaBool upside_down) {
    for (int frame = 0; frame < FRAMES; frame++) {
        handle_messages();
        ScoriaBackBuffer back;
        ScoriaCommandBuffer cmd;
        check(scoria_begin_frame(host.context, 0));
        check(scoria_window_back_buffer(host.window, &back));
        const ScoriaTexture picture = create_picture(host.context, back.width, back.height);
        check(scoria_cmd_acquire(host.context, "picture", &cmd));
        check(scoria_cmd_blit(cmd, picture, back.texture, upside_down));
        check(scoria_execute(host.context, cmd));
        check(scoria_submit(host.context));
        check(scoria_window_present(host.window));
        check(scoria_cmd_release(cmd));
        check(scoria_texture_release(picture));
    }
}

static void pass_on_size(Host host, HWND native) {
    RECT client;
    GetClientRect(native, &client);
    check(scoria_window_resize(host.window, (uint32_t)client.right, (uint32_t)client.bottom));
}

static void end_stage(const char *name) {
    handle_messages();
    printf("stage: %s\n", name);
    fflush(stdout);
    if (getchar() == EOF) {
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    const HINSTANCE module = GetModuleHandleA(NULL);
    RegisterClassA(&(WNDCLASSA){.lpfnWndProc = DefWindowProcA, .hInstance = module, .lpszClassName = "host"});
    const HWND native = CreateWindowA("host", "host", WS_POPUP | WS_VISIBLE, 0, 0, 200, 120, NULL, NULL, module, NULL);

    Host host;
    ScoriaWindowDesc desc = scoria_window_desc();
    desc.system = SCORIA_WINDOW_SYSTEM_WIN32;
    desc.display = module;
    desc.window = (uintptr_t)native;
    check(scoria_context_create(NULL, &host.context));
    check(scoria_window_create(host.context, &desc, &host.window));
    present(host, 0);
    end_stage("opened");

    MoveWindow(native, 0, 0, 320, 240, FALSE);
    present(host, 0);
    end_stage("resized");

    // Windows gives a minimised window's surface a size of 0, but Wine gives it 1×1. So the host has to tell.
    ScoriaBackBuffer back;
    ShowWindow(native, SW_MINIMIZE);
    pass_on_size(host, native);
    expect(scoria_window_present(host.window), SCORIA_STATUS_NOT_PRESENTABLE);
    expect(scoria_window_back_buffer(host.window, &back), SCORIA_STATUS_NOT_PRESENTABLE);
    handle_messages();

    ShowWindow(native, SW_RESTORE);
    pass_on_size(host, native);
    present(host, 1);
    end_stage("restored");

    check(scoria_window_destroy(host.window));
    DestroyWindow(native);
    check(scoria_context_destroy(host.context));
}
