//! Steps: from what a fighter intends to one of the six cells round him.

use pathfind::{Cell, Query, Terrain};

use super::armies::Occupant;
use super::context::Play;
use crate::battle::choice::Intent;
use crate::battle::event::BattleEvent;
use crate::battle::event_kind::EventKind;
use crate::battle::ids::{FighterId, PropId};
use crate::battle::state::{Fate, Scheduled, Task};
use crate::battle::tally::Measure;
use crate::battle::view::View;
use crate::battle::{dice, hex};

impl Play<'_, '_> {
    /// His `Move` event, which runs beside whatever action he has declared.
    pub(crate) fn take_step(&mut self, who: FighterId) {
        self.find_foe(who);
        self.review_order(who);
        let intent = self.decide(who, None, is_open);
        let me = &mut self.board.fighters[who];
        me.tally.add(
            Measure::Disobeyed,
            u32::from(me.order.is_some() && intent != Intent::Obey),
        );
        let is_running = me.task == Task::Run;
        if std::mem::replace(&mut me.intent, intent) != intent {
            self.note(|| BattleEvent::Headed { who, intent });
        }
        let cost = match self.next_cell(who, intent) {
            Some(cell) if self.definition.field.is_escape(cell) => return self.escape(who),
            Some(cell) => self.enter(who, cell, is_running),
            None => 1.0,
        };
        let time = self
            .troop(who)
            .step_time
            .scaled(if is_running { cost / 2.0 } else { cost });
        self.schedule(self.board.now + time, Scheduled::Move(who));
    }

    fn next_cell(&mut self, who: FighterId, intent: Intent) -> Option<Cell> {
        let view = self.view(who);
        let here = view.me.cell;
        let goal = match intent {
            Intent::Stay => None,
            Intent::Advance => view
                .foe()
                .map(|foe| foe.cell)
                .filter(|&cell| !view.can_strike(cell)),
            Intent::Obey => self.ordered_goal(who),
            Intent::Pursue => view
                .quarry()
                .map(|quarry| quarry.cell)
                .filter(|&cell| !view.can_strike(cell)),
            Intent::Rally => view
                .friend()
                .map(|friend| friend.cell)
                .filter(|&cell| hex::distance(here, cell) > 1),
            Intent::Retreat => {
                let foe = view.foe()?.cell;
                return self.descend(here, false, |cell| {
                    Some(-f64::from(hex::beeline(cell, foe)))
                });
            }
            Intent::Escape => {
                let field = &self.definition.field;
                return self.descend(here, true, |cell| field.escape_distance(cell));
            }
        };
        self.approach(who, goal?)
    }

    /// The lowest cell that he can enter, unless it is higher than his own.
    fn descend(
        &mut self,
        here: Cell,
        may_escape: bool,
        height: impl Fn(Cell) -> Option<f64>,
    ) -> Option<Cell> {
        let own = height(here)?;
        let cells = hex::around(here).map(|cell| {
            let is_open =
                self.can_enter(here, cell) || may_escape && self.definition.field.is_escape(cell);
            Some((
                cell,
                height(cell).filter(|&height| is_open && height <= own)?,
            ))
        });
        dice::least(cells.into_iter().flatten(), &mut self.queue.dice)
    }

    /// Straight on while the ground is plain, and otherwise by the cheapest route. He steps aside for other fighters.
    fn approach(&mut self, who: FighterId, goal: Cell) -> Option<Cell> {
        let (grid, me) = (&self.definition.field.grid, &mut self.board.fighters[who]);
        let (here, distance) = (me.cell, hex::distance(me.cell, goal));
        let detour = &mut me.detour;
        if let Some(reached) = detour
            .cells
            .iter()
            .rev()
            .take(2)
            .position(|&cell| cell == here)
        {
            detour.cells.truncate(detour.cells.len() - 1 - reached);
        }
        let is_astray = detour
            .cells
            .last()
            .is_some_and(|&next| hex::distance(here, next) > 1);
        if is_astray || hex::distance(detour.goal, goal) > distance / 3 {
            detour.cells.clear();
        }
        let is_plain = |cell: Cell| grid.is_open(cell) && grid.ground(cell).multiplier() <= 1.0;
        let is_clear = hex::around(here)
            .into_iter()
            .any(|cell| hex::distance(cell, goal) < distance && is_plain(cell));
        if detour.cells.is_empty() && !is_clear {
            // A goal that is solid is walked up to; one that is cut off is not searched for at length.
            let ends: Vec<Cell> = if grid.is_open(goal) {
                vec![goal]
            } else {
                grid.nearest_open(goal).into_iter().collect()
            };
            let route =
                self.search
                    .find(grid, &Terrain, Query::nearest(here, &ends).all_or_nothing());
            let cells = route
                .iter()
                .filter(|route| route.reached())
                .flat_map(|route| &route.cells()[1..]);
            detour.cells.extend(cells.rev());
            detour.goal = goal;
        }
        let next = detour.cells.last().copied();
        if let Some(next) = next.filter(|&next| self.can_enter(here, next)) {
            return Some(next);
        }
        let towards = next.unwrap_or(goal);
        let cells = hex::around(here).map(|cell| {
            let left = hex::distance(cell, towards);
            let is_worth_it = left <= hex::distance(here, towards) && self.can_enter(here, cell);
            is_worth_it.then(|| {
                (
                    cell,
                    (
                        left,
                        !self.armies.is_free(cell),
                        !is_plain(cell),
                        hex::beeline(cell, goal),
                    ),
                )
            })
        });
        dice::least(cells.into_iter().flatten(), &mut self.queue.dice)
    }

    /// A mobile object gives way if the cell behind it is free.
    fn can_enter(&self, from: Cell, cell: Cell) -> bool {
        match self.armies.at(cell) {
            None => self.definition.field.grid.is_open(cell),
            Some(Occupant::Prop(_)) => self.armies.is_free(hex::beyond(from, cell)),
            Some(Occupant::Fighter(_)) => false,
        }
    }

    /// Returns the factor on the time until his next step.
    fn enter(&mut self, who: FighterId, to: Cell, is_running: bool) -> f32 {
        let from = self.board.fighters[who].cell;
        let mut cost = self.definition.field.grid.ground(to).multiplier();
        if let Some(Occupant::Prop(prop)) = self.armies.at(to) {
            cost *= self.push(who, prop, hex::beyond(from, to));
        }
        self.garrison(who, -1);
        self.armies.step(who, from, to);
        self.board.fighters[who].cell = to;
        self.garrison(who, 1);
        self.note(|| BattleEvent::Moved {
            who,
            to,
            is_running,
        });
        self.watch_key_places();
        self.see_to_flags(who);
        cost
    }

    fn push(&mut self, who: FighterId, prop: PropId, to: Cell) -> f32 {
        self.board.props[prop] = to;
        self.armies.set(to, Some(Occupant::Prop(prop)));
        self.note(|| BattleEvent::Pushed { who, prop, to });
        self.definition.field.objects[self.definition.field.props[prop].0].cost
    }

    /// He leaves from the cell beside the zone, so that a flag stays where others can reach it.
    fn escape(&mut self, who: FighterId) {
        self.board.fighters[who].tally.add(Measure::Escaped, 1);
        self.note(|| BattleEvent::Fled { who });
        self.remove(who, Fate::Fled);
        self.publish(EventKind::Flee, who, None);
        self.count_survivors();
    }
}

fn is_open(view: View<'_>, intent: Intent) -> bool {
    match intent {
        Intent::Stay => true,
        Intent::Advance | Intent::Retreat => view.foe().is_some(),
        Intent::Obey => view.me.order.is_some(),
        Intent::Pursue => view.quarry().is_some(),
        Intent::Rally => view.friend().is_some(),
        Intent::Escape => view.field.escape_distance(view.me.cell).is_some(),
    }
}
