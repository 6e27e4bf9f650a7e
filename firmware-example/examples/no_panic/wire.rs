//! The public functions of the server and the client.

use core::fmt::Display;

use farwalk_core::wire::{
    AnyMap, Client, ClientError, Images, InMemory, Loader, Loads, NoLoader, Refusal, Server,
    Service, Storing,
};
use farwalk_core::{Dynamic, FlashImage, Index};

use crate::unknown::{Chip, Port, any, callback, items};

pub fn cover() {
    cover![
        Service::new,
        Service::image_only,
        Service::<Loader>::serve_image,
        Service::<Loader>::begin_image,
        Service::<Loader>::with_flash::<Chip>,
        Service::<Loader>::with_store::<Chip, AnyMap, 32>,
        Service::<Loader, Storing<Chip>>::store_mut,
    ];
    cover![
        cover_server::<Loader, InMemory>,
        cover_server::<Loader, Storing<Chip, fn(&Index<'_, Dynamic<'_>>) -> bool>>,
        cover_server::<NoLoader, FlashImage<Chip>>,
    ];
    cover![
        Client::<Port>::new,
        Client::<Port>::into_link,
        Client::<Port>::greet,
        Client::<Port>::status,
        || Client::<Port>::load(any(), any(), items()),
        |image: &[u8]| Client::<Port>::store(any(), image.iter().copied(), any()),
        Client::<Port>::answer,
        Client::<Port>::offer,
        || Client::<Port>::watch(any(), any(), items()),
        Client::<Port>::visits,
        Client::<Port>::until,
        Client::<Port>::fates,
        Client::<Port>::trail,
        Client::<Port>::trail_end,
    ];
    cover![Refusal::fmt, ClientError::<u8>::fmt];
}

fn cover_server<L: Loads, I: Images>() {
    cover![
        Service::<L, I>::offer_questions,
        Service::<L, I>::map,
        Service::<L, I>::image_version,
        Service::<L, I>::take_change,
        || Service::<L, I>::with_index(any(), |index| callback::<_, u32>(index)),
        Service::<L, I>::fault,
        Service::<L, I>::step,
        Service::<L, I>::handle,
    ];
    cover![
        Server::<L, I>::new,
        Server::<L, I>::service,
        Server::<L, I>::service_mut,
        Server::<L, I>::push,
        Server::<L, I>::step,
        Server::<L, I>::respond,
        Server::<L, I>::serve::<Port>,
    ];
}
