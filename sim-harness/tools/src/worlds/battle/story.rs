//! A battle in words.

use affect_games::battle::{
    Battle, BattleEvent, BattleResult, Blow, Defence, FactionId, FighterId, Hit, Intent, Order,
    Reason, Steps,
};
use affect_report::length::Length;
use affect_report::moods::{Moods, causes, emotions};
use affect_trace::line::MoodCause;
use affect_trace::prose::{counted, listed, spaced};
use affect_trace::{Fact, Record, World};
use hashbrown::HashSet;

/// In the short story of a great battle.
const LINES_A_TICK: usize = 12;
const NAMED_ONE_BY_ONE: usize = 3;

#[derive(Debug)]
pub(crate) struct Story {
    length: Length,

    /// What the short story says only once.
    said: HashSet<String>,
    is_blood_drawn: bool,
}

/// A line of a tick. Fighters of one faction who do the same at one time share one.
enum Line {
    Plain(String),
    Shared {
        who: Vec<FighterId>,
        one: String,
        many: String,
    },
}

/// One order, given to several fighters at one time.
struct Command {
    at: Steps,
    faction: FactionId,
    /// In words, since orders about two flags of one kind are the same to the ear.
    order: String,
    taken: Vec<FighterId>,
    ignored: Vec<FighterId>,
}

impl Story {
    pub(crate) fn new(length: Length) -> Self {
        Self {
            length,
            said: HashSet::new(),
            is_blood_drawn: false,
        }
    }

    /// The lines for one tick.
    pub(crate) fn tell(
        &mut self,
        records: &[Record],
        moods: &mut Moods,
        battle: &Battle<'_>,
    ) -> Vec<String> {
        let (mut lines, mut commands) = (Vec::new(), Vec::new());
        for record in records.iter().filter(|record| !record.fact.is_detail()) {
            let at = Steps::from(record.at);
            if let Some(&BattleEvent::Ordered {
                who,
                order,
                is_taken,
                ..
            }) = record.own()
            {
                Command::gather(
                    &mut commands,
                    at,
                    battle.state.board.fighters[who].faction,
                    order_words(order, battle),
                )
                .hear(who, is_taken);
                continue;
            }
            self.close(&mut commands, &mut lines, battle);
            let line = match record.own() {
                Some(event) => self.draft(event, at, battle),
                None => self.feeling(record, moods, battle),
            };
            if let Some(line) = line {
                line.join(at, &mut lines, battle);
            }
        }
        self.close(&mut commands, &mut lines, battle);
        if self.length == Length::Short && lines.len() > LINES_A_TICK + 1 {
            // The last may be the outcome.
            let (untold, at) = (LINES_A_TICK - 1..lines.len() - 1, lines[LINES_A_TICK - 2].0);
            let note = format!("(and {})", counted(untold.len(), "more line"));
            lines.splice(untold, [(at, Line::Plain(note))]);
        }
        let mut last = None;
        let stamped = |(at, line): (Steps, Line)| {
            let stamp = (last.replace(at) != Some(at)).then(|| format!("{:.1}s", at.seconds()));
            format!("{:>7}  {}", stamp.unwrap_or_default(), line.words(battle))
        };
        lines.into_iter().map(stamped).collect()
    }

    /// Tells the orders that have been gathered.
    fn close(
        &mut self,
        commands: &mut Vec<Command>,
        lines: &mut Vec<(Steps, Line)>,
        battle: &Battle<'_>,
    ) {
        for command in commands.drain(..) {
            lines.extend(
                self.command(&command, battle)
                    .map(|words| (command.at, Line::Plain(words))),
            );
        }
    }

    /// The words for one event by itself, if it is told.
    pub(crate) fn line(
        &mut self,
        event: &BattleEvent,
        at: Steps,
        battle: &Battle<'_>,
    ) -> Option<String> {
        self.draft(event, at, battle).map(|line| line.words(battle))
    }

    fn draft(&mut self, event: &BattleEvent, at: Steps, battle: &Battle<'_>) -> Option<Line> {
        let (who, [one, many]) = match *event {
            BattleEvent::Headed { who, intent } => {
                (who, self.heading(who, intent, battle)?.map(str::to_owned))
            }
            BattleEvent::Fled { who } => (who, ["escapes", "escape"].map(str::to_owned)),
            _ => return self.sentence(event, at, battle).map(Line::Plain),
        };
        Some(self.shared(who, [one, many], battle))
    }

    fn feeling(&self, record: &Record, moods: &mut Moods, battle: &Battle<'_>) -> Option<Line> {
        let (world, actor): (&dyn World, _) = (battle, record.who?);
        let (who, change) = (battle.fighter(actor)?, moods.read(record, world));
        if let (Fact::Felt(felt), Length::Whole) = (&record.fact, self.length) {
            let words = world.describer(actor)?.words(felt);
            return Some(Line::Plain(format!(
                "  {} feels {words}.",
                battle.name(who)
            )));
        }
        let change = change?;
        let why = match change.by {
            MoodCause::Feelings => match self.length {
                Length::Short => format!("from {}", emotions(&change)),
                _ => format!("from {}", causes(&change)),
            },
            MoodCause::Decree => "as the scenario has it".to_owned(),
            _ => "as the mood fades".to_owned(),
        };
        let mood = change.mood.as_str().to_uppercase();
        Some(self.shared(
            who,
            ["turns", "turn"].map(|verb| format!("{verb} {mood}, {why}")),
            battle,
        ))
    }

    /// What one does, and what several would do.
    fn shared(&self, who: FighterId, [one, many]: [String; 2], battle: &Battle<'_>) -> Line {
        match self.length {
            Length::Short => Line::Shared {
                who: vec![who],
                one,
                many,
            },
            Length::Whole | Length::Live => Line::Plain(format!("{} {one}.", battle.name(who))),
        }
    }

    fn sentence(&mut self, event: &BattleEvent, at: Steps, battle: &Battle<'_>) -> Option<String> {
        let (name, is_whole) = (|who| battle.name(who), self.length == Length::Whole);
        Some(match *event {
            BattleEvent::Struck(ref blow) => self.blow(blow, battle)?,
            BattleEvent::Wasted { who, attack } if is_whole => format!(
                "{}'s {} finds nobody.",
                name(who),
                spaced(battle.troop(who).attacks[attack].name.as_str())
            ),
            BattleEvent::Pushed { who, prop, .. } => {
                let field = &battle.definition.field;
                self.once(format!(
                    "{} shoves the {} along.",
                    name(who),
                    spaced(field.objects[field.props[prop].0].name.as_str())
                ))?
            }

            BattleEvent::Appointed { who } if at == Steps::default() => {
                format!("{} is in command.", name(who))
            }
            BattleEvent::Appointed { who } => format!("{} takes over the command.", name(who)),
            BattleEvent::Bereft { faction } if is_whole => {
                format!("  {} has lost a commander.", battle.faction_name(faction))
            }
            BattleEvent::FlagTaken { who, flag } => format!(
                "{} takes up the {}.",
                name(who),
                spaced(battle.flag_name(flag))
            ),
            BattleEvent::FlagDropped { flag, .. } => format!(
                "  The {} falls to the ground.",
                spaced(battle.flag_name(flag))
            ),
            BattleEvent::FlagSafe { who, flag } => format!(
                "{} brings the {} home.",
                name(who),
                spaced(battle.flag_name(flag))
            ),
            BattleEvent::Held {
                faction,
                are_held: true,
            } => format!(
                "{} holds the ground, and the clock starts.",
                battle.faction_name(faction)
            ),
            BattleEvent::Held {
                faction,
                are_held: false,
            } => format!("{} has lost its hold.", battle.faction_name(faction)),
            BattleEvent::Ended(result) => verdict(result, battle),
            _ => return None,
        })
    }

    /// The short story keeps first blood, wounds that take a third of a fighter's health, and deaths.
    fn blow(&mut self, blow: &Blow, battle: &Battle<'_>) -> Option<String> {
        let (who, whom) = (battle.name(blow.attacker), battle.name(blow.defender));
        let (attack, full) = (
            spaced(
                battle.troop(blow.attacker).attacks[blow.attack]
                    .name
                    .as_str(),
            ),
            battle.troop(blow.defender).health,
        );
        let is_first = blow.hit.is_some_and(|hit| hit.wounds > 0)
            && !std::mem::replace(&mut self.is_blood_drawn, true);
        let (is_news, words) = match (blow.hit, blow.defence) {
            (Some(Hit { health: 0, .. }), _) => (true, format!("{who}'s {attack} kills {whom}")),
            (Some(Hit { wounds: 0, .. }), _) => (
                false,
                format!("{who}'s {attack} glances off {whom}'s armour"),
            ),
            (Some(Hit { wounds, health, .. }), _) => {
                let is_grave = wounds >= full.div_ceil(3);
                let verb = if is_first {
                    "draws first blood from"
                } else if is_grave {
                    "gravely wounds"
                } else {
                    "wounds"
                };
                (
                    is_first || is_grave,
                    format!("{who}'s {attack} {verb} {whom} (-{wounds}, {health} left)"),
                )
            }
            (None, Defence::None) => (false, format!("{who}'s {attack} misses {whom}")),
            (None, Defence::Dodge) => (false, format!("{whom} dodges {who}'s {attack}")),
            (None, _) => (false, format!("{whom} blocks {who}'s {attack}")),
        };
        if self.length == Length::Short {
            return is_news.then(|| format!("{words}."));
        }
        let Blow {
            attack_roll,
            attack_bonus,
            defence_roll,
            defence_bonus,
            defence,
            ..
        } = *blow;
        Some(format!(
            "{words}: {attack_roll}{attack_bonus:+} against {defence_roll}{defence_bonus:+} with {}.",
            spaced(defence.name())
        ))
    }

    fn heading(
        &mut self,
        who: FighterId,
        intent: Intent,
        battle: &Battle<'_>,
    ) -> Option<[&'static str; 2]> {
        if self.length == Length::Short && !matches!(intent, Intent::Escape | Intent::Pursue) {
            return None;
        }
        let words = intent.words();
        self.once(format!("{} {}", battle.name(who), words[0]))
            .map(|_| words)
    }

    fn command(&mut self, command: &Command, battle: &Battle<'_>) -> Option<String> {
        let order = &command.order;
        let order = self.once(format!(
            "{}'s leader: \"{order}!\"",
            battle.faction_name(command.faction)
        ))?;
        let answers = [
            (&command.taken, "heeds it", "heed it"),
            (&command.ignored, "pays no heed", "pay no heed"),
        ];
        let answers = answers.into_iter().filter(|(who, ..)| !who.is_empty());
        Some(answers.fold(order, |line, (who, one, many)| {
            format!("{line} {}", about(who, one, many, battle))
        }))
    }

    fn once(&mut self, line: String) -> Option<String> {
        (self.length == Length::Whole || self.said.insert(line.clone())).then_some(line)
    }
}

impl Line {
    fn join(self, at: Steps, lines: &mut Vec<(Steps, Self)>, battle: &Battle<'_>) {
        let faction = |who: &[FighterId]| battle.state.board.fighters[who[0]].faction;
        for (_, earlier) in lines
            .iter_mut()
            .rev()
            // Not back past a deed, or anything of the same fighter, which may be the cause.
            .take_while(|(then, line)| *then == at && matches!((line, &self), (Self::Shared { who, .. }, Self::Shared { who: new, .. }) if !who.contains(&new[0])))
            .take(LINES_A_TICK)
        {
            if let (
                Self::Shared { who, one, .. },
                Self::Shared {
                    who: new,
                    one: words,
                    ..
                },
            ) = (earlier, &self)
                && one == words
                && faction(who) == faction(new)
            {
                return who.extend(new);
            }
        }
        lines.push((at, self));
    }

    fn words(self, battle: &Battle<'_>) -> String {
        match self {
            Self::Plain(words) => words,
            Self::Shared { who, one, many } => about(&who, &one, &many, battle),
        }
    }
}

/// A sentence about fighters of one faction.
fn about(who: &[FighterId], one: &str, many: &str, battle: &Battle<'_>) -> String {
    match who.len() {
        1 => format!("{} {one}.", battle.name(who[0])),
        ..=NAMED_ONE_BY_ONE => format!(
            "{} {many}.",
            listed(&Vec::from_iter(who.iter().map(|&who| battle.name(who))))
        ),
        count => format!(
            "{count} of {}'s fighters {many}.",
            battle.faction_name(battle.state.board.fighters[who[0]].faction)
        ),
    }
}

impl Command {
    fn gather(commands: &mut Vec<Self>, at: Steps, faction: FactionId, order: String) -> &mut Self {
        let known = commands
            .iter()
            .position(|known| (known.at, known.faction, &known.order) == (at, faction, &order));
        let place = known.unwrap_or_else(|| {
            commands.push(Self {
                at,
                faction,
                order,
                taken: Vec::new(),
                ignored: Vec::new(),
            });
            commands.len() - 1
        });
        &mut commands[place]
    }

    fn hear(&mut self, who: FighterId, is_taken: bool) {
        if is_taken {
            self.taken.push(who)
        } else {
            self.ignored.push(who)
        }
    }
}

pub(crate) fn order_words(order: Order, battle: &Battle<'_>) -> String {
    let object = battle.object_of(order);
    match order {
        Order::AreaFire(_) => format!("Fire on the {}", spaced(&object)),
        Order::FireAt(_) => format!("Fire at {object}"),
        Order::DefendPosition(_) => format!("Defend the {}", spaced(&object)),
        Order::TakePosition(_) => format!("Make for the {}", spaced(&object)),
        Order::AttackTo(_) => format!("Hunt down {object}"),
    }
}

fn verdict(result: BattleResult, battle: &Battle<'_>) -> String {
    match (
        result.winner.map(|winner| battle.faction_name(winner)),
        result.reason,
    ) {
        (Some(winner), Reason::Rout) => format!("The field is {winner}'s."),
        (Some(winner), Reason::Kills) => format!("{winner} has killed the most, and wins."),
        (Some(winner), Reason::Flags) => format!("Every flag is safe, and {winner} has the most."),
        (Some(winner), Reason::Holding) => format!("{winner} has held on, and wins."),
        (Some(winner), Reason::Time) => {
            format!("Time is up and the ground was not held, so {winner} wins.")
        }
        (None, Reason::Kills) => "Nobody has killed the most. It is a draw.".to_owned(),
        (None, Reason::Flags) => {
            "Every flag is safe, and nobody has the most. It is a draw.".to_owned()
        }
        (None, _) => "Time is up. It is a draw.".to_owned(),
    }
}
