// The descriptors of scoria_deferred.h, with their defaults: assets, cameras and lights.
#pragma once

#include "../../scoria_deferred.h"
#include "../resources.hpp"
#include "../settings.hpp"

namespace scoria {
namespace detail {

template <size_t count> void assign(float (&out)[count], const Vector &from) {
    static_assert(sizeof out <= sizeof from.floats);
    std::memcpy(out, from.floats, sizeof out);
}

/// Fills a list that ends at its first 0.
template <size_t room> void assign(ScoriaId (&out)[room], Span<Id> from, const char *these) {
    if (!expect_lengths(from.count <= room, from.count, these, "do not fit in", room, "places")) return;
    for (size_t at = 0; at < room; at++) out[at] = at < from.count ? from.first[at].value : 0;
}

} // namespace detail

/// A built-in feature, for a PipelineAsset.
struct BuiltInFeature
    : detail::WithDepthAndStencil<detail::Defaulted<ScoriaBuiltInFeature, scoria_built_in_feature_init>> {
    BuiltInFeature() = default;
    BuiltInFeature(ScoriaFeatureType type, Id feature_name, uint32_t layers) {
        feature_type = type;
        name = feature_name;
        layer_mask = layers;
    }

    /// For a highlight or an outline.
    void set_color(const Vector4 &rgba) { detail::assign(color, rgba); }

    // The rest are for Render Objects.

    void set_pass_tags(Span<Id> tags) { detail::assign(pass_tags, tags, "pass tags"); }

    /// `material` is a name that the pipeline's `set_material` gives.
    void set_override_material(Id material, Id tag = {}) {
        override_material = material;
        override_pass_tag = tag;
    }
};

/// The settings of a pipeline.
struct PipelineAsset : detail::Defaulted<ScoriaPipelineAsset, scoria_pipeline_asset_init> {
    /// One BuiltInFeature, or a range of them.
    template <typename List> void set_features(List &list) { detail::point_to(list, features, feature_count); }
    void set_shadow_splits(const Vector &splits) { detail::assign(shadow_splits, splits); }
};

/// One picture to render. It holds the view that it is given, and so does each copy.
class Camera : public detail::Defaulted<ScoriaCamera, scoria_camera_init> {
  public:
    Camera() = default;
    Camera(const View &seen, const Slice &drawn_to) {
        set_view(seen);
        target = drawn_to;
    }
    Camera(const Camera &other) : Defaulted(other) { adopt_view(other); }

    Camera &operator=(const Camera &other) {
        Defaulted::operator=(other);
        adopt_view(other);
        return *this;
    }

    void set_view(const ScoriaView &seen) { view = &(own_view_ = seen); }

    /// Shows a colour in place of the sky.
    void set_background(const Vector4 &rgba) {
        skybox = false;
        detail::assign(background, rgba);
    }

  private:
    void adopt_view(const Camera &other) {
        if (other.view == &other.own_view_) set_view(other.own_view_);
    }

    ScoriaView own_view_ = {};
};

/// The light that reaches everywhere.
struct Environment : detail::Defaulted<ScoriaEnvironment, scoria_environment_init> {
    /// `direction` is the way that it shines.
    void set_sun(const Vector &direction, const Vector &color) {
        detail::assign(sun_direction, direction);
        detail::assign(sun_color, color);
    }
    void set_ambient_color(const Vector &color) { detail::assign(ambient_color, color); }
    void set_sky_tint(const Vector &tint) { detail::assign(sky_tint, tint); }
};

/// A light that casts no shadow. Its colour includes its intensity.
struct Light : detail::Defaulted<ScoriaLight, scoria_light_init> {
    static Light point(const Vector &place, const Vector &rgb, float reach) {
        Light light;
        detail::assign(light.position, place);
        detail::assign(light.color, rgb);
        light.range = reach;
        return light;
    }

    /// It fades between the two angles from its axis, which are in radians.
    static Light spot(const Vector &place, const Vector &axis, const Vector &rgb, float reach, float inner,
                      float outer) {
        Light light = point(place, rgb, reach);
        light.light_type = SCORIA_LIGHT_TYPE_SPOT;
        detail::assign(light.direction, axis);
        light.inner_angle = inner;
        light.outer_angle = outer;
        return light;
    }

    static Light directional(const Vector &axis, const Vector &rgb) {
        Light light;
        light.light_type = SCORIA_LIGHT_TYPE_DIRECTIONAL;
        detail::assign(light.direction, axis);
        detail::assign(light.color, rgb);
        return light;
    }
};

} // namespace scoria
