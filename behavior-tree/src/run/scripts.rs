//! Tests, scripts, and the hooks round a node.

use affect_core::Name;

use super::{Entry, RUNNING, Run};
use crate::host::Host;
use crate::observer::Observer;
use crate::outline::NodeId;
use crate::program::{Hook, Hooks};
use crate::script::{Input, Operand, Script, Surroundings};
use crate::status::Status;
use crate::value::Value;

/// A tick, as the script of one node sees it.
struct At<'r, 'a, H: ?Sized, O: ?Sized>(&'r mut Run<'a, H, O>, NodeId);

impl<H: Host + ?Sized, O: Observer + ?Sized> Run<'_, H, O> {
    #[inline(never)]
    pub(super) fn evaluate(&mut self, at: usize, script: &Script) -> Option<Operand> {
        script.run(&mut At(self, NodeId::at(at)))
    }

    pub(super) fn test(&mut self, at: usize, test: &Script) -> Status {
        self.holds(at, test).into()
    }

    fn holds(&mut self, at: usize, test: &Script) -> bool {
        let holds = self.evaluate(at, test).is_some_and(|value| value.is_true());
        let first_measure = test.inputs.iter().find_map(|(_, input)| match input {
            Input::Measure(leaf) => Some(*leaf),
            _ => None,
        });
        first_measure.map_or(holds, |leaf| {
            let (host, call) = self.call(leaf, Entry::Start);
            host.confirm(call, holds)
        })
    }

    /// Asks its conditions before the child starts, and `only_while` as long as it runs. Then runs the scripts for how it ended.
    #[inline(never)]
    pub(super) fn hooks(&mut self, at: usize, flag: usize, hooks: &Hooks) -> Status {
        let is_running = self.cells[flag] == RUNNING;
        let mut asks = |hook: Hook, answer: bool| {
            let test = hooks[hook as usize]
                .as_ref()
                .filter(|_| !is_running || matches!(hook, Hook::OnlyWhile));
            test.is_some_and(|test| self.holds(at, test) == answer)
        };
        let outcome = if asks(Hook::FailureIf, true) {
            Some(Status::Failure)
        } else if asks(Hook::SuccessIf, true) {
            Some(Status::Success)
        } else if asks(Hook::SkipIf, true) || asks(Hook::OnlyWhile, false) {
            if is_running {
                self.halt_hooks(at, flag, hooks);
            }
            None
        } else if asks(Hook::WaitUntil, false) {
            Some(Status::Running)
        } else {
            self.outcome(at + 1, flag)
        };
        if let Some(status) = outcome.filter(|&status| status != Status::Running) {
            self.run_hook(
                at,
                hooks,
                if status == Status::Success {
                    Hook::OnSuccess
                } else {
                    Hook::OnFailure
                },
            );
            self.run_hook(at, hooks, Hook::OnEnd);
        }
        self.give(at, outcome)
    }

    pub(super) fn halt_hooks(&mut self, at: usize, flag: usize, hooks: &Hooks) {
        self.halt_flagged(at + 1, flag);
        self.run_hook(at, hooks, Hook::OnHalt);
    }

    fn run_hook(&mut self, at: usize, hooks: &Hooks, hook: Hook) {
        if let Some(script) = &hooks[hook as usize] {
            self.evaluate(at, script);
        }
    }
}

impl<H: Host + ?Sized, O: Observer + ?Sized> Surroundings for At<'_, '_, H, O> {
    fn read(&mut self, name: &Name, input: &Input) -> Option<Operand> {
        let Self(run, node) = self;
        let value = match input {
            Input::Argument(argument) => argument.resolve(run.blackboard).map(Operand::from),
            Input::Feeling(emotion) => Some(Operand::Number(
                run.host.feelings().level(*emotion).get().into(),
            )),
            Input::Measure(leaf) => {
                let (host, call) = run.call(*leaf, Entry::Start);
                Some(host.measure(call))
                    .filter(|number| !number.is_nan())
                    .map(Operand::Number)
            }
        };
        if run.observer.is_listening() {
            let shown = match &value {
                None => "not set".to_owned(),
                Some(Operand::Number(number)) if number.is_infinite() => "endless".to_owned(),
                Some(Operand::Number(number)) if number.fract() != 0.0 => format!("{number:.2}"),
                Some(value) => value.to_string(),
            };
            run.observer.read(*node, name, &shown);
        }
        value
    }

    fn write(&mut self, key: &Name, value: Value) {
        self.0.blackboard.set(key, value);
    }
}
