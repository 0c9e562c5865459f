//! Steps that draw, submit and read back, which is where the model and the library are compared.

use std::cell::OnceCell;
use std::mem::MaybeUninit;
use std::ptr::null;
use std::rc::Rc;

use scoria::ffi::*;
use scoria::{Format, Result, Status, Subset, ValueType};

use super::state::{Look, draw, transform};
use super::{Effect, Model};
use crate::c_abi::{defaults, id};
use crate::support::{Camera, has_or_skips};

type Size = (u32, u32);

enum Data {
    /// The first floats.
    Floats(Vec<f32>),
    /// A driver may count more.
    Fragments(u64),
}

/// A readback, and what it holds once its submit has run.
pub struct Expected {
    pub handle: ScoriaReadback,
    data: Rc<OnceCell<Data>>,
}

impl Expected {
    pub fn has_run(&self) -> bool {
        self.data.get().is_some()
    }
}

impl Model {
    fn expect(&mut self, handle: ScoriaReadback, data: impl FnOnce(&Self) -> Data + 'static) -> Result<()> {
        let place = Rc::new(OnceCell::new());
        self.readbacks.push(Expected { handle, data: place.clone() });
        self.later(move |model| _ = place.set(data(model)))
    }

    fn picture(&self, layers: u32, size: Size) -> (Vec<f32>, u64) {
        let instances: Vec<_> = self.instancers.live.iter().map(|(_, things)| things.borrow()).collect();
        let things = self.renderers.iter().map(|(_, thing)| thing).chain(instances.iter().flat_map(|all| all.iter()));
        draw(things, layers, self.level, size)
    }

    /// Sets temporary targets of any size, has `fill` draw to them, and asks for the top row.
    fn paint(
        &mut self,
        fill: impl FnOnce(&mut Self, ScoriaView, Size) -> Result<()>,
    ) -> Result<(ScoriaReadback, Size)> {
        let size @ (width, height) = (self.dice.rng.u32(10..16), self.dice.one_of([1, 1, 1, 40]));
        let targets @ [color, depth] =
            [c"_Row", c"_Depth"].map(|name| get!(scoria_temporary_handle(self.context, id(name))));
        self.record(|cmd| {
            for (name, format) in [(c"_Row", Format::R32f), (c"_Depth", Format::Depth)] {
                let _: ScoriaTexture =
                    get!(scoria_cmd_get_temporary(cmd, id(name), width, height, MaybeUninit::new(format)));
            }
            try_call!(scoria_cmd_set_targets(cmd, &color, 1, &depth))
        })?;
        let drawn = fill(self, Camera::grid(width, height).view().into(), size);
        let readback = drawn.map(|()| (get!(scoria_request_texture_readback(self.context, color, 0, 0)), size));
        self.record(|cmd| {
            targets.into_iter().try_for_each(|target| try_call!(scoria_cmd_release_temporary(cmd, target)))
        })?;
        readback
    }

    /// As often as not, the draw has a value of its own.
    pub fn draw_mesh(&mut self) -> Result<()> {
        let ((mesh, material, mut thing), mut desc) = (self.any_single_thing(), defaults(scoria_draw_desc_init));
        let (matrix, number, has_value) = (transform(thing.place), self.dice.number(), self.dice.rng.bool());
        let value = ScoriaValue { value_type: MaybeUninit::new(ValueType::Float), integer: 0, floats: [number; 16] };
        let value = ScoriaNamedValue { name: id(c"_Value"), value };
        (desc.material, desc.pass_tag, desc.transform) = (material, id(c"Main"), matrix.as_ptr());
        (desc.values, desc.value_count) = (&value, has_value.into());
        let (readback, size) = self.paint(|model, view, _| {
            model.record(|cmd| {
                try_call!(scoria_cmd_set_view(cmd, &view))?;
                try_call!(scoria_cmd_draw_mesh(cmd, mesh, 0, &desc))?;
                try_call!(scoria_cmd_set_view(cmd, null()))
            })
        })?;
        self.expect(readback, move |model| {
            let look = thing.look.borrow().clone();
            thing.look = Rc::new(Look { value: if has_value { number } else { look.value }, ..look }.into());
            Data::Floats(draw([&thing].into_iter(), 1, model.level, size).0)
        })
    }

    pub fn draw_renderers(&mut self) -> Result<()> {
        let layers = self.dice.one_of([!0, 0b101, 0b1010]);
        let sorting = self.any_sorting();
        self.draw_layers(layers, sorting, false)
    }

    fn any_sorting(&mut self) -> u32 {
        self.dice.one_of([SCORIA_SORT_DEFAULT, SCORIA_SORT_DEFAULT, SCORIA_SORT_TRANSPARENT])
    }

    /// With a history it takes two phases, of which each thing must be in one.
    pub(super) fn draw_layers(&mut self, layer_mask: u32, sorting: u32, has_history: bool) -> Result<()> {
        let (tag, mut drawing) = (id(c"Main"), defaults(scoria_drawing_settings_init));
        (drawing.pass_tags, drawing.pass_tag_count, drawing.sorting) = (&tag, 1, sorting);
        let (context, filter) = (self.context, defaults(scoria_filtering_settings_init));
        let draw = |results, subset| {
            let filter = ScoriaFilteringSettings { layer_mask, subset: MaybeUninit::new(subset), ..filter };
            try_call!(scoria_draw_renderers(context, results, &drawing, &filter))
        };
        let (readback, size) = self.paint(|model, view, size| {
            if has_history {
                let results =
                    get!(scoria_cull_with_history(context, &view, model.histories.any_live(&mut model.dice).0));
                draw(results, Subset::Early)?;
                call!(scoria_resolve_occlusion(context, results));
                return draw(results, Subset::Late);
            }
            let results = get!(scoria_cull(context, &view));
            if model.dice.rng.u32(..3) == 0 {
                let count = try_get!(scoria_request_fragment_count(context));
                let is_unsupported = count.as_ref().is_err_and(|error| error.status() == Status::Unsupported);
                if has_or_skips(!is_unsupported, "pipelineStatisticsQuery") {
                    model.expect(count.unwrap(), move |model| Data::Fragments(model.picture(layer_mask, size).1))?;
                }
            }
            draw(results, Subset::Frustum)
        })?;
        self.expect(readback, move |model| Data::Floats(model.picture(layer_mask, size).0))
    }

    /// Its last mip, after they are all generated again.
    pub fn read_texture(&mut self) -> Result<()> {
        let (texture, map) = self.textures.any(&mut self.dice);
        self.record(|cmd| try_call!(scoria_cmd_generate_mips(cmd, texture)))?;
        let readback = get!(scoria_request_texture_readback(self.context, texture, map.side.ilog2(), 0));
        self.expect(readback, move |_| Data::Floats(vec![map.texel.get()]))
    }

    pub fn read_buffer(&mut self) -> Result<()> {
        let (buffer, first) = self.buffers.any(&mut self.dice);
        let readback = try_get!(scoria_request_buffer_readback(self.context, buffer))?;
        self.expect(readback, move |_| Data::Floats(vec![first.get()]))
    }

    pub fn begin_frame(&mut self) -> Result<()> {
        try_call!(scoria_begin_frame(self.context, 0.0))
    }

    /// The commands are gone, however the call ends.
    fn take_commands(&mut self) -> Vec<Effect> {
        self.dice.refusal = std::mem::take(&mut self.is_doomed).then_some(Status::InvalidCommand);
        std::mem::take(&mut self.pending)
    }

    pub fn submit(&mut self) -> Result<()> {
        let effects = self.take_commands();
        try_call!(scoria_submit(self.context)).map(|()| effects.into_iter().for_each(|effect| effect(self)))
    }

    pub fn warm_up(&mut self) -> Result<()> {
        self.draw_renderers()?;
        self.take_commands();
        try_get!(scoria_warm_up(self.context, ScoriaCommandBuffer::default())).map(|_: u32| ())
    }

    pub fn discard(&mut self) -> Result<()> {
        (self.pending, self.is_doomed) = Default::default();
        try_call!(scoria_discard(self.context))
    }

    pub fn wait_idle(&mut self) -> Result<()> {
        try_call!(scoria_context_wait_idle(self.context))
    }

    /// Draws everything and submits, without waiting for the picture. Older ones are read once a few have piled up.
    pub fn frame(&mut self) -> Result<()> {
        while self.readbacks.len() > 8 {
            self.readbacks.rotate_left(1);
            self.take("read", Self::read)?;
        }
        self.begin_frame()?;
        let has_history = !self.histories.live.is_empty() && self.dice.rng.u32(..3) == 0;
        let sorting = self.any_sorting();
        self.draw_layers(!0, sorting, has_history)?;
        self.submit()
    }

    /// Draws a frame, and compares it.
    pub fn check(&mut self) -> Result<()> {
        self.frame().and_then(|()| self.read())
    }

    pub fn read_all(&mut self) -> Result<()> {
        (0..self.readbacks.len()).try_for_each(|_| self.take("read", Self::read))
    }

    /// Compares the newest readback, and releases it. One that has not run must say so.
    pub fn read(&mut self) -> Result<()> {
        let Some(Expected { handle, data }) = self.readbacks.last() else { return Ok(()) };
        let (handle, mut info) = (*handle, MaybeUninit::<ScoriaReadbackInfo>::uninit());
        let polled = try_call!(scoria_readback_poll(handle, info.as_mut_ptr(), size_of_val(&info)));
        if let Some(data) = data.get() {
            // SAFETY: a poll that succeeds has written it.
            let size = polled.clone().map(|()| unsafe { info.assume_init() }.data_size as usize)?;
            let mut words = vec![0u32; size / 4];
            try_call!(scoria_readback_read(handle, words.as_mut_ptr().cast(), size))?;
            match data {
                Data::Fragments(least) => assert!(u64::from(words[0]) >= *least, "{words:?} is less than {least}"),
                Data::Floats(expected) => {
                    let floats = words[..expected.len()].iter().map(|&word| f32::from_bits(word).round());
                    assert_eq!(&floats.collect::<Vec<_>>(), expected);
                }
            }
            self.compared += u32::from(words.iter().any(|&word| word != 0));
        } else {
            self.dice.refusal = Some(Status::InvalidArgument);
        }
        self.readbacks.pop();
        call!(scoria_readback_release(handle));
        polled
    }
}
