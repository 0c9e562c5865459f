// Instancing without renderers: begin, submit one instance or many, and flush.
#pragma once

#include "descriptors.hpp"
#include "handle.hpp"

namespace scoria {

/// An instancer to create.
struct InstancerDesc : detail::Defaulted<ScoriaInstancerDesc, scoria_instancer_desc_init> {
    InstancerDesc() = default;
    InstancerDesc(const char *instancer_name, ScoriaObjectLayout values_layout = {}) {
        name = instancer_name;
        layout = values_layout;
    }
};

/// A range or a `field` of structs that hold the properties of a layout in order, with no padding between them.
struct InstanceValues {
    template <typename T>
    InstanceValues(const Strided<T> &list)
        : first(list.first), count(list.count), stride(list.stride), size(sizeof(T)) {
        static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>, "values are plain ints and floats");
    }

    template <typename Range, typename T = detail::Element<Range>>
    InstanceValues(const Range &range) : InstanceValues(Strided<T>(range)) {}

    const void *first;
    size_t count, stride, size;
};

/// Draws a list of instances that the host gives afresh. Without `values`, they have the layout's defaults.
struct InstancerRef : Ref<ScoriaInstancer> {
    using Ref::Ref;

    void begin() const { check(scoria_instancer_begin(*this)); }

    void submit(ScoriaMesh mesh, Span<ScoriaMaterial> materials, MatrixRef matrix) const {
        submit_many(mesh, materials, {matrix.floats, 1});
    }
    template <typename Values>
    void submit(ScoriaMesh mesh, Span<ScoriaMaterial> materials, MatrixRef matrix, const Values &values) const {
        submit_many(mesh, materials, {matrix.floats, 1}, Strided<Values>(Strided<Values>::convert(&values), 1));
    }

    void submit_many(ScoriaMesh mesh, Span<ScoriaMaterial> materials, Strided<float[16]> matrices,
                     const std::optional<InstanceValues> &values = {}) const {
        detail::Defaulted<ScoriaInstances, scoria_instances_init> instances;
        instances.mesh = mesh;
        detail::point_to(materials, instances.materials, instances.material_count);
        instances.count = matrices.count;
        instances.matrices = matrices.first;
        instances.matrix_stride = matrices.stride;
        if (values) {
            if (!detail::are_as_many(matrices.count, "instances", values->count, "values")) return;
            instances.values = values->first;
            instances.value_size = values->size;
            instances.value_stride = values->stride;
        }
        check(scoria_instancer_submit(*this, &instances));
    }

    /// Puts what was submitted since `begin` in the scene, in place of the earlier instances.
    void flush() const { check(scoria_instancer_flush(*this)); }
};
using Instancer = Owner<InstancerRef, scoria_instancer_release>;

} // namespace scoria
