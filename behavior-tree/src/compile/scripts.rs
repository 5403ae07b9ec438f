//! Compiles expressions and scripts, and says what their names stand for.

use affect_core::{Name, Table};

use super::{Compiler, Lowered, Role, Site};
use crate::estimate::Estimate;
use crate::leaf::{Leaf, LeafKind};
use crate::outline::{NodeId, NodeKind};
use crate::program::{Hook, Op};
use crate::script::{Form, Input, Scope, Script, parse};
use crate::spec::NodeSpec;
use crate::trail::Trail;

/// One script's view of the compiler.
struct Names<'c, 'a> {
    compiler: &'c mut Compiler<'a>,
    node: NodeId,
    trail: &'c Trail,
    is_sound: bool,
}

impl<'a> Compiler<'a> {
    pub(super) fn expression(&mut self, site: &Site<'a>) -> Option<Lowered> {
        let (text, trail) = (
            site.keys.expression()?,
            if site.keys.is_bare {
                site.trail.clone()
            } else {
                site.trail.key("test")
            },
        );
        // BehaviorTree.CPP lets a condition assign.
        let test = self.compile_script(text, self.is_btcpp, site.id, &trail)?;
        Lowered::new(Op::Test(Box::new(test)), text.trim(), Estimate::default())
    }

    pub(super) fn statements(&mut self, site: &Site<'a>) -> Option<Lowered> {
        let text = site.keys.script.as_ref()?;
        let script = self.compile_script(text, true, site.id, &site.trail.key("script"))?;
        Lowered::new(
            Op::Script(Box::new(script)),
            text.trim(),
            Estimate::default(),
        )
    }

    /// The node that holds the hooks of `spec`, with the rest of that as its child.
    pub(super) fn hooks(
        &mut self,
        site: &Site<'a>,
        spec: &'a NodeSpec,
        kind: NodeKind,
    ) -> Option<Lowered> {
        let (mut position, mut summary, mut is_sound) = (0, Vec::new(), true);
        let hooks = site.keys.hooks().map(|(key, text)| {
            let may_assign = self.is_btcpp || position >= Hook::OnSuccess as usize;
            position += 1;
            summary.push(format!("{} {}", key.replace('_', " "), text?.trim()));
            let script = self.compile_script(text?, may_assign, site.id, &site.trail.key(key));
            is_sound &= script.is_some();
            script
        });
        if site.role == Role::Condition {
            return self.faults.add(
                &site.trail,
                "a condition under `when` can have no scripts of its own; `while` takes any node",
            );
        }
        let estimate = self.place_node(spec, kind, site.trail.clone(), Some(site), site.role);
        Lowered::new(
            Op::Hooks(Box::new(hooks)),
            summary.join(", "),
            estimate.filter(|_| is_sound)?,
        )
    }

    pub(super) fn compile_script(
        &mut self,
        text: &str,
        may_assign: bool,
        node: NodeId,
        trail: &Trail,
    ) -> Option<Script> {
        self.faults.spend(50 * text.len().min(5000), trail)?;
        let mut names = Names {
            compiler: self,
            node,
            trail,
            is_sound: true,
        };
        match (parse(text, may_assign, &mut names), names.is_sound) {
            (Ok(script), is_sound) => is_sound.then_some(script),
            (Err(fault), _) => self.faults.add(trail, fault),
        }
    }
}

impl Names<'_, '_> {
    fn measure(&mut self, name: &Name) -> Option<Input> {
        let Compiler {
            program, faults, ..
        } = &mut *self.compiler;
        let index = program.leaves.len() as u16;
        if name.is_blank() {
            return faults.add(self.trail, "a name cannot be blank");
        }
        program.leaves.push(Leaf {
            index,
            node: self.node,
            name: name.clone(),
            kind: LeafKind::Condition,
            args: Table::new(),
            trail: self.trail.clone(),
        });
        Some(Input::Measure(index))
    }
}

impl Scope for Names<'_, '_> {
    fn input(&mut self, name: &Name, mut form: Form) -> Option<Input> {
        let compiler = &mut *self.compiler;
        if form == Form::Bare {
            form = compiler
                .bare_names
                .form(name, &compiler.vocabulary, compiler.is_btcpp);
        }
        let input = match form {
            Form::Bare | Form::Key => compiler.key(name, self.trail).map(Input::Argument),
            Form::Feeling => compiler.emotion(name, self.trail).map(Input::Feeling),
            Form::Measure => self.measure(name),
        };
        self.is_sound &= input.is_some();
        input
    }

    fn output(&mut self, name: &Name) -> Option<Name> {
        let key = self.compiler.writable_key(name, self.trail);
        self.is_sound &= key.is_some();
        key
    }
}
