//! Shaders.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr::null;

use super::args::{checked, data, label, list, reserved, returning};
use super::descriptor::{descriptor, descriptor_fields, descriptors, initialise};
use super::guard::guard;
use super::handles::*;
use super::host::Resource;
use super::materials::ScoriaValue;
use crate::base::{Id, Result, Status};
use crate::shader::{
    Blend, BlendState, CullMode, DefaultTexture, DepthBias, DepthState, DepthTest, MaterialDefault, PassDesc,
    RenderState, ShaderDesc, StencilState, VariantDesc,
};

/// The code of a pass for one set of keywords. Each module has one entry point, and keeps its names.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaVariant {
    /// The vertex shader's SPIR-V.
    pub vertex: *const c_void,
    /// In bytes.
    pub vertex_size: usize,
    /// The fragment shader's SPIR-V, or null for a pass that only writes depth or stencil.
    pub fragment: *const c_void,
    /// In bytes.
    pub fragment_size: usize,
    /// The keywords that must be enabled, on the material or globally.
    pub keywords: *const ScoriaId,
    /// The length of `keywords`.
    pub keyword_count: usize,
    /// For a compute pass, its SPIR-V. `vertex` and `fragment` then stay null.
    pub compute: *const c_void,
    /// In bytes.
    pub compute_size: usize,
}

/// One pass of a shader. The default state is that of an opaque surface.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaPassDesc {
    /// Set by the initialiser.
    pub size: u32,
    /// The tag by which draws select this pass.
    pub tag: ScoriaId,
    /// One variant has no keywords. A draw uses the variant with the most keywords that are all enabled.
    pub variants: *const ScoriaVariant,
    /// The length of `variants`.
    pub variant_count: u32,
    /// The default is nearer or equal. A pass that is drawn with no depth target has Always, and no depth write.
    pub depth_test: MaybeUninit<DepthTest>,
    /// The default is yes.
    pub depth_write: ScoriaBool,
    /// The faces left out, unless the material says otherwise. The default is back faces.
    pub cull: MaybeUninit<CullMode>,
    /// The default is off. Any other needs a depth target with stencil.
    pub stencil: MaybeUninit<StencilState>,
    /// For red, green and blue of every colour target. The default is off.
    pub color_blend: MaybeUninit<Blend>,
    /// For alpha of every colour target. The default is off.
    pub alpha_blend: MaybeUninit<Blend>,
    /// The channels written: 1 is red, 2 green, 4 blue and 8 alpha. The default is all.
    pub color_mask: u32,
    /// Moves depth away from the camera by this many of the smallest steps that the target can show.
    pub depth_bias: f32,
    /// Moves depth away from the camera by this multiple of the triangle's depth slope.
    pub slope_bias: f32,
}

descriptor_fields!(ScoriaPassDesc:
    tag, variants, variant_count, depth_test, depth_write, cull, stencil, color_blend, alpha_blend, color_mask,
    depth_bias, slope_bias
);

impl Default for ScoriaPassDesc {
    fn default() -> Self {
        let state = RenderState::default();
        Self {
            size: 0,
            tag: 0,
            variants: null(),
            variant_count: 0,
            depth_test: MaybeUninit::new(state.depth.test),
            depth_write: state.depth.write.into(),
            cull: MaybeUninit::new(state.cull),
            stencil: MaybeUninit::new(state.stencil),
            color_blend: MaybeUninit::new(state.blend.color),
            alpha_blend: MaybeUninit::new(state.blend.alpha),
            color_mask: state.blend.color_mask,
            depth_bias: state.bias.steps,
            slope_bias: state.bias.slope,
        }
    }
}

/// A value for a member of the material struct.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaNamedValue {
    /// The member.
    pub name: ScoriaId,
    /// Of the member's type.
    pub value: ScoriaValue,
}

/// What a texture is until it is set. Those without one come from the globals.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaTextureDefault {
    /// The texture.
    pub name: ScoriaId,
    /// What it reads as.
    pub texture: MaybeUninit<DefaultTexture>,
}

/// A shader to create.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaShaderDesc {
    /// Set by the initialiser.
    pub size: u32,
    /// The render queue of new materials. The default is 2000, Unity's Geometry.
    pub queue: i32,
    /// Shown in messages.
    pub name: *const c_char,
    /// At least one. No two have the same tag.
    pub passes: *const ScoriaPassDesc,
    /// What members are until they are set; the others are zero. May be null.
    pub value_defaults: *const ScoriaNamedValue,
    /// May be null.
    pub texture_defaults: *const ScoriaTextureDefault,
    /// The length of `passes`.
    pub pass_count: u32,
    /// The length of `value_defaults`.
    pub value_default_count: u32,
    /// The length of `texture_defaults`.
    pub texture_default_count: u32,
    /// Must stay 0.
    pub reserved: u32,
}

descriptor_fields!(ScoriaShaderDesc:
    queue, name, passes, value_defaults, texture_defaults, pass_count, value_default_count, texture_default_count,
    reserved
);

impl Default for ScoriaShaderDesc {
    fn default() -> Self {
        Self {
            size: 0,
            queue: ShaderDesc::default().queue,
            name: null(),
            passes: null(),
            value_defaults: null(),
            texture_defaults: null(),
            pass_count: 0,
            value_default_count: 0,
            texture_default_count: 0,
            reserved: 0,
        }
    }
}

impl ScoriaPassDesc {
    unsafe fn state(&self) -> Result<RenderState> {
        Ok(RenderState {
            depth: DepthState { test: checked(self.depth_test, "depth_test")?, write: self.depth_write != 0 },
            stencil: checked(self.stencil, "stencil")?,
            cull: checked(self.cull, "cull")?,
            blend: BlendState {
                color: checked(self.color_blend, "color_blend")?,
                alpha: checked(self.alpha_blend, "alpha_blend")?,
                color_mask: self.color_mask,
            },
            bias: DepthBias { steps: self.depth_bias, slope: self.slope_bias },
        })
    }
}

impl ScoriaVariant {
    unsafe fn keywords(&self) -> Result<Vec<Id>> {
        list(self.keywords, self.keyword_count, "keywords")?.iter().map(|&keyword| Id::from_number(keyword)).collect()
    }

    unsafe fn desc<'a>(&self, keywords: &'a [Id]) -> Result<VariantDesc<'a>> {
        let vertex = data(self.vertex.cast(), self.vertex_size, "vertex")?;
        let fragment = data(self.fragment.cast(), self.fragment_size, "fragment")?;
        let compute = data(self.compute.cast(), self.compute_size, "compute")?;
        let (fragment, compute) =
            ((!self.fragment.is_null()).then_some(fragment), (!self.compute.is_null()).then_some(compute));
        Ok(VariantDesc { keywords, vertex, fragment, compute })
    }
}

impl ScoriaShaderDesc {
    unsafe fn defaults(&self) -> Result<Vec<(Id, MaterialDefault)>> {
        let mut defaults = Vec::new();
        for default in list(self.value_defaults, self.value_default_count as usize, "value_defaults")? {
            defaults.push((Id::from_number(default.name)?, MaterialDefault::Value(default.value.read()?)));
        }
        for default in list(self.texture_defaults, self.texture_default_count as usize, "texture_defaults")? {
            defaults
                .push((Id::from_number(default.name)?, MaterialDefault::Texture(checked(default.texture, "texture")?)));
        }
        Ok(defaults)
    }
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_pass_desc_init(out: *mut ScoriaPassDesc, size: usize) -> Status {
    initialise(out, size)
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_shader_desc_init(out: *mut ScoriaShaderDesc, size: usize) -> Status {
    initialise(out, size)
}

/// Reflects a shader's SPIR-V and checks it against the contract in shaders/include. End the handle with
/// `scoria_shader_release`. Fails as an invalid shader, naming the pass, where the SPIR-V is truncated or breaks the
/// contract, or where two passes declare different materials. What the code computes is trusted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_shader_create(
    context: ScoriaContext,
    desc: *const ScoriaShaderDesc,
    out: *mut ScoriaShader,
) -> Status {
    returning(out, || {
        let (host, desc) = (context.host()?, descriptor(desc, "desc")?);
        reserved(desc.reserved)?;
        let count = list(desc.passes.cast::<u8>(), desc.pass_count as usize, "passes")?.len();
        let raw_passes: Vec<_> = descriptors(desc.passes, count, 0, "pass")?.collect();
        let mut raw_variants = Vec::new();
        for pass in &raw_passes {
            raw_variants.extend(list(pass.variants, pass.variant_count as usize, "variants")?);
        }
        let keywords =
            raw_variants.iter().map(|variant: &ScoriaVariant| variant.keywords()).collect::<Result<Vec<_>>>()?;
        let variants = raw_variants.iter().zip(&keywords).map(|(variant, keywords)| variant.desc(keywords));
        let variants = variants.collect::<Result<Vec<_>>>()?;

        let (mut passes, mut rest) = (Vec::new(), &variants[..]);
        for pass in &raw_passes {
            let variants = rest.split_off(..pass.variant_count as usize).expect("each pass's variants were gathered");
            passes.push(PassDesc { tag: Id::from_number(pass.tag)?, state: pass.state()?, variants });
        }
        let desc =
            ShaderDesc { name: &label(desc.name), passes: &passes, defaults: &desc.defaults()?, queue: desc.queue };
        host.add(host.context.create_shader(&desc)?)
    })
}

/// Creates a shader from the `size` bytes of a bundle that `scoria shader build` wrote; they need no alignment, and are
/// not kept. End the handle with `scoria_shader_release`. Fails as an invalid shader where the bundle is damaged or
/// breaks the contract, and as unsupported where its format is newer than this version reads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_shader_load(
    context: ScoriaContext,
    bundle: *const c_void,
    size: usize,
    out: *mut ScoriaShader,
) -> Status {
    returning(out, || {
        let host = context.host()?;
        host.add(host.context.load_shader(data(bundle.cast(), size, "bundle")?)?)
    })
}

/// Replaces a shader's passes and defaults with those of a bundle, from the next submit on. Its materials keep what was
/// set on them, by name, and take the rest from the new defaults. Fails as `scoria_shader_load` does, and the shader
/// then stays as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_shader_reload(shader: ScoriaShader, bundle: *const c_void, size: usize) -> Status {
    guard(|| shader.with(|host, shader| host.context.reload_shader(shader, data(bundle.cast(), size, "bundle")?)))
}

/// A new handle to the built-in metallic-roughness shader; end it with `scoria_shader_release`. Its passes are
/// DepthOnly, GBuffer and ShadowCaster, and the keyword _ALPHATEST_ON cuts out below _Cutoff. Its main properties are
/// _BaseColor (4 floats), _EmissionColor (3 floats), _Metallic, _Roughness, _BaseMap and _NormalMap; docs/shaders.md
/// has all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_shader_create_standard(context: ScoriaContext, out: *mut ScoriaShader) -> Status {
    returning(out, || {
        let host = context.host()?;
        host.add(host.context.standard_shader()?)
    })
}

/// Ends the handle. The shader lives on while a material uses it.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_shader_release(shader: ScoriaShader) -> Status {
    shader.release()
}
