//! Commands and their arguments, as C has them.

use std::ffi::c_char;
use std::ptr;

use sim_harness::behavior_tree::Value;
use sim_harness::runtime::Command;

use crate::place::{AFFECT_NOBODY, AffectPlace, or_nobody};
use crate::texts::{EMPTY, Texts};

/// What a command asks for.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AffectCommandKind {
    /// Carry out `action`, and finish it.
    Start = 0,
    /// Move `who` towards `place` at `speed`. Finish it on arrival, or with a failure if there is no way.
    Walk = 1,
    /// Stop what was started under `id`.
    Halt = 2,
}

/// Something for the game to do. Each start or walk is either finished by the game or halted, exactly once.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AffectCommand {
    /// What it asks for.
    pub kind: AffectCommandKind,
    /// To finish it by.
    pub id: u64,
    /// Whose it is.
    pub who: u64,
    /// The scenario's name for the action; "" in a halt.
    pub action: *const c_char,
    /// Whom a start is aimed at, or `AFFECT_NOBODY`.
    pub target: u64,
    /// Whether `place` applies.
    pub has_place: bool,
    /// Where a walk goes, or where the target of a start is.
    pub place: AffectPlace,
    /// Of a walk, in units a second.
    pub speed: f32,
    /// Those of a start, such as `duration`.
    pub arguments: *const AffectArgument,
    /// How many they are.
    pub argument_count: usize,
}

/// Which field of an argument holds its value.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AffectArgumentKind {
    /// `number`
    Number = 0,
    /// `flag`
    Flag = 1,
    /// `text`
    Text = 2,
    /// `actor`
    Actor = 3,
    /// `place`
    Place = 4,
}

/// An argument of an action.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the kind tells of each")]
pub struct AffectArgument {
    pub name: *const c_char,
    pub kind: AffectArgumentKind,
    pub number: f64,
    pub flag: bool,
    pub text: *const c_char,
    pub actor: u64,
    pub place: AffectPlace,
}

/// A list of commands, with all that they point to.
#[derive(Debug, Default)]
pub(crate) struct Commands {
    list: Vec<AffectCommand>,
    arguments: Vec<AffectArgument>,
    texts: Texts,
}

impl Commands {
    pub(crate) fn lend<'a>(
        &mut self,
        commands: impl Iterator<Item = &'a Command>,
    ) -> &[AffectCommand] {
        self.list.clear();
        self.arguments.clear();
        self.texts.clear();
        commands.for_each(|command| self.add(command));
        // Only now have the arguments stopped moving.
        let mut rest = &self.arguments[..];
        for command in &mut self.list {
            command.arguments = rest.as_ptr();
            rest = &rest[command.argument_count..];
        }
        &self.list
    }

    fn add(&mut self, command: &Command) {
        let mut flat = AffectCommand {
            kind: AffectCommandKind::Halt,
            id: command.id().0,
            who: command.who().0,
            action: EMPTY,
            target: AFFECT_NOBODY,
            has_place: false,
            place: AffectPlace::default(),
            speed: 0.0,
            arguments: ptr::null(),
            argument_count: 0,
        };
        match command {
            Command::Start {
                action,
                target,
                place,
                args,
                ..
            } => {
                flat.kind = AffectCommandKind::Start;
                flat.action = self.texts.lend(action.as_str());
                flat.target = or_nobody(*target);
                flat.has_place = place.is_some();
                flat.place = place.unwrap_or_default().into();
                for (name, value) in args.iter() {
                    self.arguments
                        .push(argument(name.as_str(), value, &mut self.texts));
                    flat.argument_count += 1;
                }
            }
            Command::Walk {
                action, to, speed, ..
            } => {
                flat.kind = AffectCommandKind::Walk;
                flat.action = self.texts.lend(action.as_str());
                (flat.has_place, flat.place, flat.speed) = (true, (*to).into(), *speed);
            }
            Command::Halt { .. } => {}
            _ => return,
        }
        self.list.push(flat);
    }
}

fn argument(name: &str, value: &Value, texts: &mut Texts) -> AffectArgument {
    use AffectArgumentKind as Kind;
    let mut flat = AffectArgument {
        name: texts.lend(name),
        kind: Kind::Number,
        number: 0.0,
        flag: false,
        text: EMPTY,
        actor: AFFECT_NOBODY,
        place: AffectPlace::default(),
    };
    match value {
        Value::Flag(flag) => (flat.kind, flat.flag) = (Kind::Flag, *flag),
        Value::Name(name) => (flat.kind, flat.text) = (Kind::Text, texts.lend(name.as_str())),
        Value::Actor(actor) => (flat.kind, flat.actor) = (Kind::Actor, actor.0),
        Value::Place(place) => (flat.kind, flat.place) = (Kind::Place, (*place).into()),
        number => flat.number = number.as_number().unwrap_or_default(),
    }
    flat
}
