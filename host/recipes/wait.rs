use farwalk_core::{Error, Portals, Storage, Trip};

/// The moves, at least 1, from a trip's end until one ends in a watched city, if any ever does.
/// `map` comes from `twins.awk`.
pub fn wait(map: &Portals<'_, impl Storage>, trip: Trip) -> Result<Option<u64>, Error> {
    let trap = map.cities();
    let twin = map.city_after(trip)? + trap / 2;
    // Every period of an index divides its longest, so the day is reduced, and cannot overflow.
    let period = u64::from(map.longest_period());
    let day = trip.day % period + trip.moves % period;

    let lead = map.fate(Trip { city: twin, day, moves: 0 })?.lead;
    let end = map.city_after(Trip { city: twin, day, moves: lead })?;
    Ok((end == trap).then_some(lead))
}
