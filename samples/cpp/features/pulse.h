// The sample's own renderer feature, a sonar pulse. Its shader is samples/features/pulse.glsl.
#pragma once

#include <scoria_deferred.hpp>

#include <cmath>

class PulsePass : public scoria::RenderPass {
  public:
    // The offset puts it before the portal's passes, so that it does not show through the opening.
    explicit PulsePass(scoria::Material pulse)
        : RenderPass("Pulse", SCORIA_RENDER_PASS_EVENT_AFTER_SKYBOX, -1), material(std::move(pulse)) {
        set_inputs({"_CameraColor", "_CameraDepth"}); // The colour is a target too, so the shader gets a copy.
        set_targets({"_CameraColor"});
    }

    void execute(const scoria::PassContext &frame) override {
        const scoria::CommandBuffer cmd = frame.context.acquire_command_buffer("pulse");
        const scoria::NamedValue value("_PulseRadius", radius);
        scoria::DrawDesc draw(material, "Pulse");
        draw.set_values(value);
        cmd.draw_procedural(SCORIA_TOPOLOGY_TRIANGLES, 3, draw);
        frame.context.execute(cmd);
    }

    float radius = 0;

  private:
    scoria::Material material;
};

class PulseFeature : public scoria::RendererFeature {
  public:
    PulseFeature(scoria::ContextRef context, scoria::Bytes bundle)
        : pass(context.load_shader(bundle).create_material("pulse")) {}

    // Between two pulses there is no pass, and so no cost.
    void add_render_passes(const scoria::PassQueue &queue) override {
        pass.radius = SPEED * std::fmod(time, PERIOD);
        if (pass.radius < REACH) queue.enqueue(pass);
    }

    float time = 0;

  private:
    static constexpr float SPEED = 8, PERIOD = 8, REACH = 45;
    PulsePass pass;
};
