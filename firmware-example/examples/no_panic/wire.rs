use core::fmt::Display;

use farwalk_core::wire::{Client, ClientError, Refusal, Server, Service};

use crate::unknown::{Port, any, items};

pub fn cover() {
    cover![Service::new, Service::serve_image, Service::handle];
    cover![Server::new, Server::service_mut, Server::push, Server::respond, Server::serve::<Port>];
    cover![
        Client::<Port>::new,
        Client::<Port>::link_mut,
        Client::<Port>::into_link,
        Client::<Port>::greet,
        || Client::<Port>::load(any(), any(), items()),
        Client::<Port>::answer,
    ];
    cover![Refusal::fmt, ClientError::<u8>::fmt];
}
