//! Writes down one submit as events, one timing segment after another. Each timing segment of a captured script has at
//! most one step.

use std::cell::RefCell;
use std::iter::Peekable;
use std::vec::IntoIter;

use rustc_hash::FxHashMap;

use super::{FrameCapture, State, tables};
use crate::base::{Format, Id, Result, ScopeStatistics, Statistics};
use crate::capture::{self, Event, EventKind, Table};
use crate::command::{Command, DrawRequest};
use crate::diagnostics::{Breaks, DrawTrace, Outcome, Output, SceneSnapshot};
use crate::plan::{Area, Call, CullBatch, Draw, Geometry, Read, Script, Step, Workgroups};
use crate::vulkan::QueueGuard;

pub(super) struct Writer<'a> {
    capture: &'a mut FrameCapture,
    pub state: &'a State,
    pub script: &'a Script,
    outcome: Outcome,
    outputs: Peekable<IntoIter<Output>>,
    /// The groups that are open, outermost first, with their figures so far.
    groups: Vec<(usize, ScopeStatistics)>,
    /// What the pooled textures stand for.
    temporaries: FxHashMap<u32, Id>,
    /// The textures of each name, as they came up.
    namesakes: RefCell<FxHashMap<&'a str, Vec<u32>>>,
    /// Those that wait for their event.
    barriers: Vec<capture::Barrier>,
    area: Option<Area>,
    breaks: Breaks<'a>,
}

pub(super) fn describe(
    capture: &mut FrameCapture,
    state: &mut State,
    queue: &QueueGuard,
    counts: &Statistics,
) -> Result<()> {
    let has_draws = !state.stream.requests.is_empty();
    let mut outcome =
        Outcome::read(&mut state.gpu, &mut state.profiler, queue, &state.planner.passes.script, has_draws)?;
    capture.scenes.extend(has_draws.then(|| SceneSnapshot::new(&state.scene, &state.statics, &outcome.transforms)));
    let mut whole = Vec::new();
    state.profiler.read(Some(counts.submit), &mut whole)?;

    let (outputs, submit) =
        (std::mem::take(&mut outcome.outputs).into_iter().peekable(), capture.contents.frame.events.len());
    let (state, (groups, temporaries, namesakes, barriers, area, breaks)) = (&*state, Default::default());
    let script = &state.planner.passes.script;
    let mut writer =
        Writer { capture, state, script, outcome, outputs, groups, temporaries, namesakes, barriers, area, breaks };
    writer.open(event(EventKind::Submit, format!("Submit {}", counts.submit)));
    writer.write_timings()?;
    writer.close();
    capture.contents.frame.events[submit].details = tables::submit(&whole[0], counts, state.scene.batching);
    Ok(())
}

fn event(kind: EventKind, name: impl Into<String>) -> Event {
    Event { kind, name: name.into(), ..Event::default() }
}

impl<'a> Writer<'a> {
    fn write_timings(&mut self) -> Result<()> {
        let (script, stream) = (self.script, &self.state.stream);
        let (mut start, mut temporaries, mut is_drawing) = (0, script.temporaries.iter().peekable(), false);
        for (number, timing) in script.journal.timings.iter().enumerate() {
            let (figures, at) = (self.outcome.timings[number], std::mem::replace(&mut start, timing.end));
            while let Some(temporary) = temporaries.next_if(|temporary| temporary.step <= at) {
                self.temporaries.insert(temporary.texture, temporary.name);
            }
            if let Some(&Command::DrawRenderers(request)) = stream.list.commands.get(timing.command)
                && !std::mem::replace(&mut is_drawing, true)
            {
                self.open_draw(&stream.requests[request]);
            }
            self.groups.last_mut().expect("the submit is one").1.add(&figures);
            match script.steps[at..timing.end].first() {
                Some(step) => {
                    if let Some(mut event) = self.step(step, timing.command) {
                        // A later command, or the submit's end, is what ends rendering.
                        if *step != Step::End {
                            event.details.set("command", stream.describe(timing.command));
                        }
                        let statistics = tables::step(&figures, step);
                        let event = Event { statistics, targets: self.targets(at)?, ..event };
                        self.push(event);
                    }
                }
                None if number == 0 && !(script.culling.first_batch.is_empty() && script.culling.sorts.is_empty()) => {
                    let mut event = self.cull(&script.culling.first_batch);
                    event.details.set("sorts", script.culling.sorts.len() as u64);
                    self.push(Event { statistics: tables::time(&figures), ..event });
                }
                None if std::mem::take(&mut is_drawing) => self.close(),
                None => {}
            }
        }
        if !self.barriers.is_empty() {
            self.push(event(EventKind::Other, "End of the submit"));
        }
        Ok(())
    }

    fn push(&mut self, event: Event) {
        let is_group = matches!(event.kind, EventKind::Scope | EventKind::DrawRenderers);
        let barriers = if is_group { Vec::new() } else { std::mem::take(&mut self.barriers) };
        let parent = self.groups.last().map(|&(group, _)| group);
        self.capture.contents.frame.events.push(Event { parent, barriers, ..event });
    }

    fn open(&mut self, event: Event) {
        self.push(event);
        self.groups.push((self.capture.contents.frame.events.len() - 1, ScopeStatistics::default()));
    }

    fn close(&mut self) {
        let (group, figures) = self.groups.pop().expect("the planner pairs each end with a begin");
        self.capture.contents.frame.events[group].statistics = tables::group(&figures);
        self.groups.last_mut().into_iter().for_each(|(_, outer)| outer.add(&figures));
    }

    fn open_draw(&mut self, request: &DrawRequest) {
        let FrameCapture { contents, draws, scenes, .. } = &mut *self.capture;
        let resolve = self.script.culling.resolves.iter().position(|resolve| {
            self.state.stream.history_of(request.camera).is_some_and(|history| history.seen.index() == resolve.history)
        });
        let unoccluded = resolve.map(|resolve| self.outcome.unoccluded[resolve].clone());
        let details = tables::request(request).with("draw", draws.len() as u64);
        draws.push((
            DrawTrace::new(request, &self.state.stream, unoccluded),
            contents.frame.events.len(),
            scenes.len() - 1,
        ));
        let name = Vec::from_iter(request.tags.iter().map(|tag| tag.name())).join(", ");
        self.open(Event { details, ..event(EventKind::DrawRenderers, name) });
    }

    /// The event of a step that is one, without what all events have.
    fn step(&mut self, step: &'a Step, command: usize) -> Option<Event> {
        let copy = |verb, from: &str| event(EventKind::Copy, format!("{verb} {from}"));
        let details = Table::default();
        Some(match *step {
            Step::Barriers { ref images, buffers } => {
                let named =
                    self.script.barriers[images.range()].iter().map(|barrier| (self.name(barrier.texture), barrier));
                let barriers = Vec::from_iter(named.map(|(name, barrier)| tables::barrier(name, barrier)));
                self.barriers.extend(barriers.into_iter().chain(buffers.then(tables::buffer_barrier)));
                return None;
            }
            Step::Begin(ref scope) => {
                let targets = self.script.attachments[scope.attachments.range()].iter();
                event(EventKind::RenderPass, Vec::from_iter(targets.map(|at| self.name(at.plane.texture))).join(", "))
            }
            Step::End if self.outputs.peek().is_some_and(|next| std::ptr::eq(&self.script.steps[next.step], step)) => {
                event(EventKind::Copy, "Resolve")
            }
            Step::End | Step::BeginCount { .. } => return None,
            Step::Area(area) => {
                self.area = Some(area);
                return None;
            }
            Step::Clear(rect, ref clear) => {
                Event { details: tables::clear(rect, clear), ..event(EventKind::Clear, "Clear") }
            }
            Step::Draw(ref draw) => self.draw(draw, command),
            Step::Dispatch(ref call, groups) => {
                let details = match groups {
                    Workgroups::Direct(counts) => details.with("workgroups", &counts.map(|count| count as f32)[..]),
                    Workgroups::Indirect(..) => details.with("workgroups", "from a buffer"),
                };
                Event { details, ..self.call(EventKind::Dispatch, call, Some(0)) }
            }
            Step::Cull(ref batch) => return (!batch.is_empty()).then(|| self.cull(batch)),
            Step::ResolveOcclusion(place) => {
                let details = details.with("depth", self.name(self.script.culling.resolves[place].depth));
                Event { details, ..event(EventKind::Cull, "Resolve occlusion") }
            }
            Step::Blit { source, destination, flip } => {
                let details = tables::regions(source, destination).with("flip", flip);
                Event { details, ..copy("Blit", &self.name(source.plane.texture)) }
            }
            Step::Copy { source, destination } => Event {
                details: tables::regions(source, destination),
                ..copy("Copy", &self.name(source.plane.texture))
            },
            Step::Zero(texture) => event(EventKind::Clear, format!("Zero {}", self.name(texture))),
            Step::Pad(region) => copy("Pad the edge of", &self.name(region.plane.texture)),
            Step::GenerateMips(texture) => copy("Generate the mips of", &self.name(texture)),
            Step::CopyBuffer { source: (source, _), size, .. } => {
                let verb = if source.is_some() { "Copy" } else { "Update" };
                Event { details: details.with("bytes", size), ..copy(verb, "a buffer") }
            }
            Step::Read { from, layout, .. } => {
                let name = match from {
                    Read::Texture(region) => self.name(region.plane.texture),
                    Read::Buffer(_) => "Buffer".into(),
                    Read::Visible(_) => "Visible renderers".into(),
                };
                Event { details: details.with("bytes", layout.size), ..event(EventKind::Readback, name) }
            }
            Step::EndCount { .. } => event(EventKind::Readback, "Fragment count"),
            Step::BeginLabel(name) => {
                self.open(event(EventKind::Scope, name.name()));
                return None;
            }
            Step::EndLabel => {
                self.close();
                return None;
            }
        })
    }

    fn cull(&self, batch: &CullBatch) -> Event {
        let details = Table::default().with("culls", batch.job.cull_count);
        Event {
            details: details.with("objects_tested", self.outcome.objects_tested(batch)),
            ..event(EventKind::Cull, "Cull")
        }
    }

    fn draw(&mut self, draw: &'a Draw, command: usize) -> Event {
        let FrameCapture { batches, draws, scenes, .. } = &mut *self.capture;
        let (batch, mut call) = (batches.len() as u32, draw.call.clone());
        if let Some(((arena, _), (trace, _, scene))) = draw.geometry.arena().zip(draws.last_mut()) {
            let drawn = self.outcome.drawn(&draw.geometry, self.script);
            trace.add_batch(batch, arena, drawn);
            // A run is planned with its first material, whose renderers may all be culled. Its program is that one's.
            let has_program = |&material: &u32| self.state.scene.materials.data[material].shader.index() == call.shader;
            let first = trace.first_material(&scenes[*scene], arena, drawn);
            call.material = first.filter(has_program).unwrap_or(call.material);
        }
        let explanation = self.breaks.next(batch, (draw, command, call.material), &self.state.scene);
        let batch_break = Some(tables::batch_break(&explanation));
        batches.push(explanation);
        let slot =
            if let Geometry::Single(single) = &draw.geometry { Some(single.material_slot(self.script)) } else { None };
        let details = tables::area(self.area.expect("a draw has an area")).with("batch", batch);
        Event { batch_break, details, state: tables::state(draw), ..self.call(EventKind::Draw, &call, slot) }
    }

    /// `slot` is that of its material, where it has only one.
    fn call(&self, kind: EventKind, call: &Call, slot: Option<u32>) -> Event {
        let program = tables::program(call, &self.state.scene);
        let name = format!("{} ({})", program.material, program.pass);
        Event { program: Some(program), values: tables::values(self, call, slot), ..event(kind, name) }
    }

    fn targets(&mut self, step: usize) -> Result<Vec<capture::Target>> {
        let mut targets = Vec::new();
        while let Some(mut output) = self.outputs.next_if(|output| output.step == step) {
            let info = self.state.gpu.resources.textures.info(output.plane.texture);
            let resolve = output.attachment.and_then(|target| target.resolve).map(|plane| self.name(plane.texture));
            let mut target = tables::target(self.name(output.plane.texture), &output, info, resolve);
            if let Some([texels, stencil]) = output.take_texels()? {
                let mut add = |format, bytes| self.capture.contents.add_image(format, output.size, bytes).map(Some);
                *if info.format.is_depth() { &mut target.depth } else { &mut target.color } =
                    add(info.format, &texels)?;
                target.stencil = if stencil.is_empty() { None } else { add(Format::R8, &stencil)? };
            }
            targets.push(target);
        }
        Ok(targets)
    }

    /// A texture's name, or that of the temporary target that it stands for. Others of that name get a number.
    pub fn name(&self, texture: u32) -> String {
        if let Some(temporary) = self.temporaries.get(&texture) {
            return temporary.name().into();
        }
        let (name, mut namesakes) =
            (&self.state.gpu.resources.textures.info(texture).name, self.namesakes.borrow_mut());
        let alike = namesakes.entry(name).or_default();
        let place = alike.iter().position(|&other| other == texture).unwrap_or_else(|| {
            alike.push(texture);
            alike.len() - 1
        });
        let name = if name.is_empty() { "Unnamed" } else { name };
        if place == 0 { name.into() } else { format!("{name} ({})", place + 1) }
    }
}
