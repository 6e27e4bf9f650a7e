//! Maps whose periods do not divide each other, and maps that are widened to fewer periods.

use std::collections::HashMap;

use farwalk_core::text::MapParser;
use farwalk_core::{Arena, Error, Holder, Kind, Portals, PortalsBuilder};
use farwalk_tests::{Map, image_of, random};

use crate::questions;

fn periods(map: &Map) -> Vec<u32> {
    map.lists.iter().map(|list| list.len() as u32).collect()
}

pub fn build<'a>(
    map: &Map,
    arena: &'a mut (impl Arena + ?Sized),
    max_slots: u32,
) -> Result<Portals<'a>, Error> {
    let mut builder = PortalsBuilder::new(arena, map.places())?.any_periods(max_slots);
    builder.periods(periods(map))?;
    builder.targets(map.lists.concat())?;
    builder.finish()
}

/// The message, which comes before the arena has grown for any widening.
fn refusal(periods: &[u32], max_slots: u32) -> Option<String> {
    let (map, mut arena) = (with_periods(periods), Vec::new());
    let error = build(&map, &mut arena, max_slots).err()?;
    assert!(arena.len() < map.arena_len());
    Some(error.to_string())
}

/// Every target is city 1.
fn with_periods(periods: &[u32]) -> Map {
    Map::portals(periods.iter().map(|&period| vec![1; period as usize]).collect())
}

#[test]
fn any_periods_answer_as_simulated_in_exactly_the_stated_arena() {
    for mut rng in random::seeds(0..500) {
        let map = random::any_periods(&mut rng);
        let slots = Portals::widened_slots(&periods(&map));
        let mut arena: Vec<u32> =
            (0..Portals::arena_len(map.places(), slots)).map(|_| rng.u32(..)).collect();
        let too_short = build(&map, &mut arena[1..], slots);
        assert!(matches!(too_short, Err(Error::ArenaTooSmall { .. })), "{map:?}");
        let draft_alone = &mut arena[..(map.places() + map.links()) as usize];
        assert!(matches!(build(&map, draft_alone, slots), Err(Error::ArenaTooSmall { .. })));

        let portals = build(&map, &mut arena[..], slots).unwrap();
        assert_eq!(portals.slots(), slots);
        for (city, list) in (1..).zip(&map.lists) {
            let (targets, len) = (portals.targets(city), portals.targets(city).len());
            assert!(len % list.len() == 0 && targets.eq(list.iter().copied().cycle().take(len)));
        }
        let case = random::queries(&mut rng, map, 10);
        assert_eq!(case.answers_of(portals.into()), case.simulated());
        questions::assert_as_simulated(portals.into(), &case, &mut rng);
    }
}

#[test]
fn every_way_in_and_every_budget_widens_alike() {
    for mut rng in random::seeds(0..200) {
        let map = random::any_periods(&mut rng);
        let right = image_of(build(&map, &mut Vec::new(), u32::MAX).unwrap());

        let (mut holder, budget) = (Holder::new(Vec::new()), rng.u32(..20));
        holder
            .begin(Kind::Portals, map.places())
            .and_then(|()| holder.any_periods(u32::MAX))
            .unwrap();
        holder.push(&map.lines().concat()).unwrap();
        while holder.step(budget).unwrap().is_pending() {}
        assert!(image_of(holder.index().unwrap()) == right);

        let mut arena = Vec::new();
        let mut parser = MapParser::new(Kind::Portals, &mut arena).any_periods(u32::MAX);
        parser.push(map.text().as_bytes()).unwrap();
        assert!(parser.list_lens().eq(periods(&map)));
        assert!(image_of(parser.finish().unwrap().0) == right);
    }
}

#[test]
fn periods_that_divide_each_other_keep_their_index_whatever_the_limit() {
    for mut rng in random::seeds(0..100) {
        let map = random::portals(&mut rng, 100);
        assert_eq!(Portals::widened_slots(&periods(&map)), 100);
        assert!(
            image_of(build(&map, &mut Vec::new(), 1).unwrap()) == image_of(map.index().index())
        );
    }
}

#[test]
fn too_many_slots_are_refused_with_the_periods_at_fault() {
    let needs = "do not divide each other, and widening them needs";
    assert_eq!(refusal(&[5, 3, 2], 38), None);
    for (periods, message) in [
        (&[5, 3, 2][..], format!("periods 5, 3 and 2 {needs} 38 slots")),
        (&[1, 2, 4, 8, 9, 72], format!("periods 8 and 9 {needs} 159 slots")),
        (&[72, 8, 9], format!("periods 8 and 9 {needs} 152 slots")),
        (&[3, 1, 2, 4, 8, 2, 5], format!("periods 3, 8 and 5 {needs} 161 slots")),
        (&[2, 8, 4, 3, 5, 7, 11], format!("periods 5, 7, 11 and 2 more {needs} 10238 slots")),
    ] {
        assert_eq!(refusal(periods, 37), Some(message));
    }
    let primes = [1009, 1013, 1019, 1021, 1031, 1033, 1039];
    let message = format!("periods 1009, 1013 and 1019 {needs} over 268435456 slots");
    assert_eq!(refusal(&primes, u32::MAX), Some(message));
    assert_eq!(Portals::widened_slots(&primes), u32::MAX);
    // The longest period would fit, but not all.
    assert_eq!(Portals::widened_slots(&[1 << 28, 1]), u32::MAX);
    assert_eq!(Portals::widened_slots(&[1 << 28]), 1 << 28);
}

/// The slots of the best chain that ends in `period`, for the cities that divide it.
fn least_slots(periods: &[u32], period: u32, known: &mut HashMap<u32, u64>) -> u64 {
    if let Some(&slots) = known.get(&period) {
        return slots;
    }
    let dividing = |long: u32| periods.iter().filter(|&&it| long.is_multiple_of(it)).count() as u64;
    let primes = (2..=61).filter(|&it| period.is_multiple_of(it) && (2..it).all(|by| it % by != 0));
    let through = |next: u32| {
        least_slots(periods, next, known) + (dividing(period) - dividing(next)) * u64::from(period)
    };
    let slots = primes.map(|prime| period / prime).map(through).min().unwrap_or(dividing(1));
    known.insert(period, slots);
    slots
}

#[test]
fn the_chain_is_within_twice_the_best_and_mostly_the_best() {
    const USUAL: [u32; 20] =
        [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 15, 16, 24, 30, 32, 60, 64];
    let mut ratios: Vec<f64> = Vec::new();
    for mut rng in random::seeds(0..3000) {
        let (mut periods, mut multiple) = (Vec::new(), 1);
        for _ in 0..rng.usize(2..8) {
            let period = rng.choice(USUAL).unwrap();
            let most = 1 << rng.u32(..10);
            periods.extend(vec![period; rng.usize(1..=most)]);
            multiple = (1..).map(|times| times * multiple).find(|it| it % period == 0).unwrap();
        }
        let least = least_slots(&periods, multiple, &mut HashMap::new());
        ratios.push(f64::from(Portals::widened_slots(&periods)) / least as f64);
    }
    ratios.sort_by(f64::total_cmp);
    let (least, median, most) = (ratios[0], ratios[ratios.len() / 2], ratios[ratios.len() - 1]);
    assert!(least == 1.0 && median == 1.0 && most <= 2.0, "{least} {median} {most}");
}

#[test]
fn a_period_that_most_cities_have_is_not_widened_for_the_sake_of_a_few() {
    let periods = [&[2, 3][..], &[7; 1000], &[5]].concat();
    assert_eq!(Portals::widened_slots(&periods), 7 * 1000 + 14 + 42 + 210);
    assert_eq!(refusal(&periods, 7266), None);
    assert!(refusal(&periods, 7265).unwrap().ends_with("needs 7266 slots"));
}

#[test]
#[cfg(feature = "fast")]
fn a_workstation_refuses_the_last_period_and_takes_another() {
    let mut arena = Vec::new();
    let mut builder = PortalsBuilder::new(&mut arena, 3).unwrap().any_periods(14);
    assert!(matches!(builder.periods([2, 3, 5]), Err(Error::TooWide { .. })));
    builder.periods([6]).and_then(|()| builder.targets([1; 11])).unwrap();
    assert_eq!(builder.finish().unwrap().slots(), 14);
}

/// A few cities of each of ten periods, and sometimes very many of one.
fn many_periods(rng: &mut fastrand::Rng) -> Map {
    let mut periods: Vec<usize> =
        (0..10).flat_map(|level| vec![1 << level; rng.usize(1..3)]).collect();
    periods.extend(vec![1; 500 * rng.usize(..2)]);
    rng.shuffle(&mut periods);
    let cities = periods.len() as u32;
    Map::portals(
        periods.iter().map(|&len| (0..len).map(|_| rng.u32(1..=cities)).collect()).collect(),
    )
}

#[test]
fn a_map_for_answers_only_has_fewer_periods_and_the_same_answers() {
    for mut rng in random::seeds(0..40) {
        let map = many_periods(&mut rng);
        let case = random::queries(&mut rng, map, 120);
        let mut arena = Vec::new();
        let mut unasked = MapParser::new(Kind::Portals, &mut arena);
        unasked.push(case.text().as_bytes()).unwrap();
        assert_eq!(unasked.finish().unwrap().0.links(), case.map.links());
        // With no memory to spare, it stays as it is.
        for (len, is_widened) in
            [(2 * case.map.arena_len(), cfg!(feature = "fast")), (case.map.arena_len(), false)]
        {
            let mut arena = vec![0; len];
            let mut parser = MapParser::new(Kind::Portals, &mut arena[..]).for_answers_only();
            parser.push(case.text().as_bytes()).unwrap();
            let (index, _) = parser.finish().unwrap();
            assert_eq!(index.links() > case.map.links(), is_widened);
            assert!(4 * index.links() <= 7 * case.map.links());
            assert_eq!(case.answers_of(index), case.simulated());
            if is_widened {
                questions::assert_as_simulated(index, &case, &mut rng);
            }
        }
    }
}

#[cfg(feature = "fast")]
fn slots_for_answers(lists: Vec<Vec<u32>>, queries: u64) -> u32 {
    let text = Map::portals(lists).text().replacen(" 0", &format!(" {queries}"), 1);
    let mut arena = Vec::new();
    let mut parser = MapParser::new(Kind::Portals, &mut arena).for_answers_only();
    parser.push(text.as_bytes()).unwrap();
    parser.finish().unwrap().0.links()
}

#[test]
#[cfg(feature = "fast")]
fn but_only_for_enough_queries_whose_moves_fall_to_shorter_periods() {
    let slots_for = |queries: u64, falls: bool| {
        let list = |(city, level): (u32, u32)| vec![if falls { 1 } else { city }; 1 << level];
        slots_for_answers((1..).zip(0..10).map(list).collect(), queries)
    };
    assert_eq!([slots_for(0, true), slots_for(u64::MAX, false)], [1023; 2]);
    let growing = [10, 100, u64::MAX].map(|queries| slots_for(queries, true));
    assert!(1023 < growing[0] && growing[0] < growing[1] && growing[1] < growing[2], "{growing:?}");
    assert!(growing[2] <= 1023 * 7 / 4);
}

#[test]
#[cfg(feature = "fast")]
fn endless_queries_get_the_fewest_periods_that_fit_and_then_the_fewest_slots() {
    let chain = [1, 3, 6, 12, 36, 72, 144, 720];
    for mut rng in random::seeds(0..100) {
        let cities_of = |&period: &u32| vec![period; rng.usize(1..=1440 / period as usize)];
        let periods: Vec<u32> = chain.iter().flat_map(cities_of).collect();
        let slots_with = |kept: u32| -> u32 {
            let kept = || (0..).zip(chain).filter(move |(link, _)| kept >> link & 1 == 1);
            periods.iter().map(|own| kept().find(|(_, period)| period >= own).unwrap().1).sum()
        };
        let choices = (0x80..=0xff_u32).map(|kept| (kept.count_ones(), slots_with(kept)));
        let most = slots_with(0xff) * 7 / 4;
        let (_, best) = choices.filter(|&(_, slots)| slots <= most).min().unwrap();
        let lists = periods.iter().map(|&period| vec![1; period as usize]).collect();
        assert_eq!(slots_for_answers(lists, u64::MAX), best);
    }
}
