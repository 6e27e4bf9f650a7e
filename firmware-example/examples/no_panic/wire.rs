use core::fmt::Display;

use farwalk_core::wire::{
    Client, ClientError, FlashRegion, Images, InMemory, Loader, Loads, NoLoader, Refusal, Server,
    Service, Store,
};

use crate::unknown::{Chip, Port, any, items};

pub fn cover() {
    cover![
        Service::new,
        Service::image_only,
        Service::<Loader>::serve_image,
        Service::<Loader>::begin_image,
        Service::<Loader>::with_flash::<Chip>,
        Service::<Loader>::with_store::<Chip, 32>,
    ];
    cover![FlashRegion::<Chip>::new, FlashRegion::<Chip>::image_and_flash];
    cover![Store::<Chip>::new, Store::<Chip, 256>::with_buffers, Store::<Chip>::region_mut];
    cover![
        cover_server::<Loader, InMemory>,
        cover_server::<Loader, Store<Chip>>,
        cover_server::<NoLoader, FlashRegion<Chip>>,
    ];
    cover![
        Client::<Port>::new,
        Client::<Port>::link_mut,
        Client::<Port>::into_link,
        Client::<Port>::greet,
        Client::<Port>::status,
        Client::<Port>::answer,
        || Client::<Port>::load(any(), any(), items()),
        |image: &[u8]| Client::<Port>::store(any(), image.iter().copied(), any()),
    ];
    cover![Refusal::fmt, ClientError::<u8>::fmt];
}

fn cover_server<L: Loads, I: Images>() {
    cover![
        Service::<L, I>::map,
        Service::<L, I>::take_change,
        Service::<L, I>::index,
        Service::<L, I>::image,
        Service::<L, I>::images_mut,
        Service::<L, I>::answer,
        Service::<L, I>::image_error,
        Service::<L, I>::greeting,
        Service::<L, I>::status,
        Service::<L, I>::step,
        Service::<L, I>::handle,
        Service::<L, I>::handle_in_steps,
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
