//! A trace as one page that replays it. The page's own source is in `viewer/`.

mod character;
mod news;
mod page;
mod track;

use std::io::{self, Write};
use std::sync::Arc;

use affect_core::Name;
use affect_trace::explain::Moment;
use affect_trace::line::{Entry, Header, Line, Outline};
use affect_trace::prose::counted;
use hashbrown::HashMap;
use serde_json::json;

use self::character::{Card, CharacterTracks};
use self::news::News;
use self::track::{Stamp, Tracks, json};

pub use page::OPENING;

/// Takes a trace line by line, in bounded memory.
#[derive(Debug)]
pub struct Replay {
    header: Header,
    stamp: Stamp,
    first_tick: Option<u64>,
    world: Tracks,
    trees: Vec<Arc<Outline>>,
    characters: Vec<CharacterTracks>,
    positions: HashMap<Name, usize>,
    /// The characters that this tick has touched.
    touched: Vec<usize>,
    news: News,
    has_forgotten: bool,
    has_ended: bool,
    /// Characters for whom there was no room.
    unseen: usize,
    lines_since_weighing: usize,
}

/// A finished page.
#[derive(Debug)]
pub struct Page {
    pub html: String,
    /// What was left out to make it fit.
    pub thinning: Option<String>,
}

impl Replay {
    /// More cannot be told apart on a map.
    pub const MOST_CHARACTERS: usize = 300;
    /// With those who are alone of their kind, and things.
    const MOST_TRACKED: usize = 2 * Self::MOST_CHARACTERS;
    const MOST_HELD: usize = 400 << 20;
    const LARGEST_PAGE: usize = 19_000_000;

    pub fn new(header: Header) -> Self {
        Self {
            header,
            stamp: Stamp { tick: 0, stride: 1 },
            first_tick: None,
            world: Tracks::default(),
            trees: Vec::new(),
            characters: Vec::new(),
            positions: HashMap::new(),
            touched: Vec::new(),
            news: News::default(),
            has_forgotten: false,
            has_ended: false,
            unseen: 0,
            lines_since_weighing: 0,
        }
    }

    pub fn add(&mut self, line: &Line) {
        if line.tick > self.stamp.tick || self.first_tick.is_none() {
            self.close_tick();
            self.stamp.tick = line.tick;
            self.first_tick.get_or_insert(line.tick);
            self.world.set("single", "time", self.stamp, &line.at);
        }
        self.lines_since_weighing += 1;
        match (&line.entry, &line.who) {
            (Entry::Map(map), _) => self.world.set("single", "map", self.stamp, map),
            (Entry::Tree(outline), _) => {
                let outline = Arc::new(outline.clone());
                self.characters
                    .iter_mut()
                    .for_each(|character| character.moment.learn(outline.clone()));
                self.trees.push(outline);
            }
            (Entry::End { .. }, _) => self.has_ended = true,
            (Entry::Census(census), _) => self.world.set("single", "census", self.stamp, census),
            (
                Entry::Sound {
                    event,
                    place,
                    range,
                },
                _,
            ) => self
                .world
                .add("single", "sounds", self.stamp, &(event, place, range)),
            (Entry::Gossip(gossip), _) => {
                let telling = json!({
                    "teller": gossip.teller, "hearer": gossip.hearer, "what": gossip.event.to_string(),
                    "isBelieved": gossip.is_believed, "isFirstHand": gossip.is_first_hand, "isLie": gossip.is_lie,
                });
                self.world
                    .add("gossip", &gossip.event.id.to_string(), self.stamp, &telling);
            }
            (
                Entry::Cast {
                    side,
                    is_thing,
                    moods,
                    ..
                },
                Some(who),
            ) => {
                let card = Card {
                    name: who.clone(),
                    side: side.clone(),
                    thing: *is_thing,
                    moods: moods.clone(),
                };
                self.introduce(card);
            }
            _ => {}
        }
        let position = line
            .who
            .as_ref()
            .and_then(|who| self.positions.get(who))
            .copied();
        match (
            self.news
                .read(line)
                .filter(|_| position.is_some() || line.who.is_none()),
            position,
        ) {
            (Some(item), Some(position)) if item.is_minor() => self.characters[position]
                .detail
                .add("single", "news", self.stamp, &item),
            (Some(item), _) => self.world.add("single", "news", self.stamp, &item),
            (None, _) => {}
        }
        if let Some(position) = position {
            self.characters[position].add(line, self.stamp);
            self.touched.push(position);
        }
    }

    pub fn finish(self) -> io::Result<Page> {
        self.finish_within(Self::LARGEST_PAGE)
    }

    /// The page as it stands, for `watch` to serve. It asks its server for news, and more lines may follow.
    pub fn live_page(&mut self) -> io::Result<String> {
        self.close_tick();
        self.page(true).map(|page| page::made_live(&page.html))
    }

    /// Lets go of the oldest ticks, and of those who left in them, until it holds at most so many `bytes`.
    pub fn keep_within(&mut self, bytes: usize) {
        self.close_tick();
        while let Some(first) = self.first_tick.filter(|&first| first < self.stamp.tick)
            && self.tracks().map(|tracks| tracks.bytes()).sum::<usize>() > bytes
        {
            let first = first + (self.stamp.tick - first).div_ceil(4);
            (self.first_tick, self.has_forgotten) = (Some(first), true);
            self.tracks().for_each(|tracks| tracks.forget_before(first));
            self.characters
                .retain(|character| character.left.is_none_or(|left| left >= first));
            self.positions = self
                .characters
                .iter()
                .map(|character| character.card.name.clone())
                .zip(0..)
                .collect();
        }
    }

    fn finish_within(mut self, bytes: usize) -> io::Result<Page> {
        self.close_tick();
        loop {
            let page = self.page(false)?;
            if page.html.len() <= bytes || self.stamp.stride > self.stamp.tick {
                return Ok(page);
            }
            self.thin(page.html.len().div_ceil(bytes).next_power_of_two() as u64);
        }
    }

    fn introduce(&mut self, card: Card) {
        if self.characters.len() == Self::MOST_TRACKED {
            self.unseen += usize::from(!card.thing);
            return;
        }
        let mut moment = Moment::new(card.name.clone(), &self.header);
        self.trees
            .iter()
            .for_each(|outline| moment.learn(outline.clone()));
        self.positions
            .insert(card.name.clone(), self.characters.len());
        self.characters.push(CharacterTracks::new(card, moment));
    }

    fn close_tick(&mut self) {
        for position in self.touched.drain(..) {
            self.characters[position].close(self.stamp);
        }
        if self.lines_since_weighing > 100_000 {
            self.lines_since_weighing = 0;
            if self.tracks().map(|tracks| tracks.bytes()).sum::<usize>() > Self::MOST_HELD {
                self.thin(2);
            }
        }
    }

    fn tracks(&mut self) -> impl Iterator<Item = &mut Tracks> {
        let characters = self
            .characters
            .iter_mut()
            .flat_map(|character| [&mut character.overview, &mut character.detail]);
        characters.chain([&mut self.world])
    }

    fn thin(&mut self, factor: u64) {
        let stride = self.stamp.stride.saturating_mul(factor);
        self.stamp.stride = stride;
        self.tracks().for_each(|tracks| tracks.thin(stride));
    }

    fn thinning(&self) -> Option<String> {
        let shown = self
            .characters
            .iter()
            .filter(|character| !character.card.thing)
            .count();
        let all = self.header.characters.unwrap_or(0).max(shown + self.unseen);
        let fewer =
            (shown < all).then(|| format!("it shows {shown} of {}", counted(all, "character")));
        let sparser = (self.stamp.stride > 1).then(|| {
            format!(
                "of all that changes within {} ticks it keeps only the last",
                self.stamp.stride
            )
        });
        let later = self.has_forgotten.then(|| {
            format!(
                "it keeps only the ticks from {} on",
                self.first_tick.unwrap_or(0)
            )
        });
        let cuts: Vec<_> = fewer.into_iter().chain(sparser).chain(later).collect();
        (!cuts.is_empty()).then(|| format!("This replay is thinned: {}.", cuts.join(", and ")))
    }

    fn page(&self, is_live: bool) -> io::Result<Page> {
        let thinning = self.thinning();
        let title = self.header.title.as_deref().unwrap_or("Replay");
        let facts = json!({
            "title": title, "seed": self.header.seed, "unit": self.header.unit.as_deref().unwrap_or("s"),
            "first": self.first_tick.unwrap_or(0), "last": self.stamp.tick, "thinning": thinning, "calendar": self.header.calendar,
            "isGrowing": is_live && !self.has_ended,
            "trees": self.trees, "cast": self.characters.iter().map(|character| &character.card).collect::<Vec<_>>(),
        });
        let overview = page::pack(|out| {
            write!(out, r#"{{"facts":{},"tracks":["#, json(&facts))?;
            for character in &self.characters {
                character.overview.write(out)?;
                out.write_all(b",")?;
            }
            self.world.write(out)?;
            out.write_all(b"]}")
        })?;
        let details = self
            .characters
            .iter()
            .map(|character| page::pack(|out| character.detail.write(out)));
        let details: Vec<_> = details.collect::<io::Result<_>>()?;
        Ok(Page {
            html: page::assemble(title, &overview, &details),
            thinning,
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_replay_that_would_not_fit_is_thinned_until_it_does_and_says_so() {
        let replay = || {
            let (mut replay, mut rng) = (
                Replay::new(Header::default()),
                Xoshiro256PlusPlus::seed_from_u64(1),
            );
            let line = |tick: u64, entry| Line {
                tick,
                at: tick as f64,
                who: Some("Flea".into()),
                entry,
            };
            replay.add(&line(
                0,
                Entry::Cast {
                    side: None,
                    is_thing: false,
                    moods: Vec::new(),
                    correlations: Default::default(),
                },
            ));
            (0..4000).for_each(|tick| replay.add(&line(tick, Entry::Moved { to: rng.random() })));
            replay
        };
        let whole = replay().finish().unwrap();
        assert_eq!(whole.thinning, None);
        let limit = whole.html.len() - 80_000;
        let thinned = replay().finish_within(limit).unwrap();
        assert!(thinned.html.len() <= limit);
        assert!(thinned.thinning.unwrap().contains("within 4 ticks"));
    }

    #[test]
    fn a_live_replay_holds_no_more_however_long_it_runs() {
        let held = |ticks: u64| {
            let mut replay = Replay::new(Header::default());
            for tick in 0..ticks {
                let line = |number: u64, entry| Line {
                    tick,
                    at: tick as f64,
                    who: Some(format!("Mayfly {number}").into()),
                    entry,
                };
                replay.add(&line(
                    tick,
                    Entry::Cast {
                        side: None,
                        is_thing: false,
                        moods: Vec::new(),
                        correlations: Default::default(),
                    },
                ));
                replay.add(&line(tick, Entry::Moved { to: [1.0, 2.0] }));
                replay.add(&line(tick, Entry::Left { text: None }));
                replay.keep_within(20_000);
            }
            assert!(
                replay
                    .positions
                    .contains_key(&Name::from(format!("Mayfly {}", ticks - 1)))
            );
            (
                replay.characters.len(),
                replay.tracks().map(|tracks| tracks.bytes()).sum::<usize>(),
            )
        };
        let [short, long] = [100, 1000].map(held);
        assert!(
            long.0 < 2 * short.0 && long.1 <= 20_000,
            "{short:?} {long:?}"
        );
    }
}
