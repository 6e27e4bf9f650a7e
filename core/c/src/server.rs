//! `farwalk_server`, which `farwalk --device` talks to.
//!
//! The core's server is generic over what it can do, and C has one type for all. So the handle
//! holds one of four variants, and most calls reach it as a `dyn AnyServer`.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ptr::NonNull;

use farwalk_core::FlashImage;
use farwalk_core::wire::{
    self, Images, Loader, Loads, MapInfo, NoLoader, Refusal, Service, Storing,
};

use crate::arena;
use crate::driver::{Driver, ReadFn};
use crate::fault::Fault;
use crate::flash::{Acceptor, Flash};
use crate::handle::{self, Handle};
use crate::index::Index;
use crate::origin::{ImageFacts, InOwner, Origin, Question};
use crate::pointers::{array, ok_or_pending, status, write_output};
use crate::status::*;

/// Answers the framed requests of `farwalk --device`. It never waits for the line. Its current map
/// is its image, or a map that a client has loaded after the image arrived. A load never takes the
/// image away.
#[repr(C)]
pub struct Server {
    aligned: MaybeUninit<u64>,
    opaque: [MaybeUninit<usize>; 318],
}

impl Handle for Server {
    type State = State;
    const TAG: [u8; 4] = *b"fwSV";
}

pub(crate) struct State {
    variant: Variant,
    /// This function is opt-in. A `match` over all variants would link the code of all, so each
    /// `init` call sets a function that knows only its own variant.
    as_any_server: fn(&mut Variant) -> Option<&mut dyn AnyServer>,
}

enum Variant {
    Loading(wire::Server<'static, Loader<'static>>),
    ImageOnly(wire::Server<'static, NoLoader>),
    Flash(wire::Server<'static, NoLoader, FlashImage<Driver>>),
    Store(wire::Server<'static, NoLoader, Storing<Driver, Acceptor>>),
}

/// What every variant can do. An `init` call links all these methods, so keep them few.
trait AnyServer {
    fn push(&mut self, byte: u8) -> bool;
    fn step(&mut self, budget: u32) -> Result<(), Status>;
    fn respond(&mut self) -> &[u8];
    fn take_change(&mut self) -> bool;
    fn facts(&self) -> Facts;
    fn lend(&mut self, id: u32, question: Question<'_>) -> Result<(), Status>;
}

/// What a server knows of its map.
struct Facts {
    map: Option<MapInfo>,
    /// The format version, if the map is an image.
    image_version: Option<u32>,
    /// What is wrong with the latest image.
    refusal: Option<Refusal>,
}

// A call such as `self.push` is not recursive: Rust prefers the core server's method of that name.
impl<L: Loads, I: Images> AnyServer for wire::Server<'static, L, I> {
    fn push(&mut self, byte: u8) -> bool {
        self.push(byte)
    }

    fn step(&mut self, budget: u32) -> Result<(), Status> {
        ok_or_pending(self.step(budget))
    }

    fn respond(&mut self) -> &[u8] {
        self.respond()
    }

    fn take_change(&mut self) -> bool {
        self.service_mut().take_change()
    }

    fn facts(&self) -> Facts {
        let service = self.service();
        Facts {
            map: service.map(),
            image_version: service.image_version(),
            refusal: service.fault(),
        }
    }

    fn lend(&mut self, id: u32, question: Question<'_>) -> Result<(), Status> {
        self.service().map().filter(|map| map.id == id).ok_or(FARWALK_ERR_STALE)?;
        // The map is there, so `with_index` can fail only in a read of the flash.
        self.service_mut().with_index(|index| question(index)).unwrap_or(Err(FARWALK_ERR_READ))
    }
}

/// Makes the state of a server of this variant, around a `Service`.
macro_rules! state_with {
    ($variant:ident, $service:expr) => {
        Ok(State {
            variant: Variant::$variant(wire::Server::new($service)),
            as_any_server: |variant| match variant {
                Variant::$variant(server) => Some(server),
                _ => None,
            },
        })
    };
}

/// Does `work` on a server, whichever variant it is.
fn with_server<T>(
    server: Option<&mut Server>,
    work: impl FnOnce(&mut dyn AnyServer) -> Result<T, Status>,
) -> Result<T, Status> {
    handle::update(server, |State { variant, as_any_server }| {
        work(as_any_server(variant).ok_or(FARWALK_ERR_NOT_READY)?)
    })
}

/// Converts a refusal into a fault, if its cause is an image or the flash.
fn fault_of(refusal: Option<Refusal>) -> Option<Fault> {
    match refusal? {
        Refusal::Image(error) => Some(error.into()),
        Refusal::Flash => Some(FARWALK_ERR_READ.into()),
        _ => None,
    }
}

/// Sets up a server that builds the maps that clients load, in an arena of `arena_size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_server_init(
    server: Option<&mut Server>,
    arena: *mut u32,
    arena_size: usize,
) -> Status {
    // SAFETY: the header's rules.
    let arena = unsafe { arena::take_whole(arena, arena_size) };
    handle::init(server, || state_with!(Loading, Service::new(arena?)))
}

/// Sets up a server that refuses loads, and links no builder. Give it an image next.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_server_init_image_only(server: Option<&mut Server>) -> Status {
    handle::init(server, || state_with!(ImageOnly, Service::image_only()))
}

/// Sets up a server that refuses loads, and serves an image as farwalk_image_open_flash finds it.
/// Its first steps open and verify that image.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_server_init_flash(
    server: Option<&mut Server>,
    read: ReadFn,
    context: *mut c_void,
    offset: u32,
    size: u32,
) -> Status {
    handle::init(server, || {
        let image = Driver::read_only(read, context, offset, size)?.image();
        state_with!(Flash, Service::image_only().with_flash(image))
    })
}

/// Sets up a server that refuses loads, and serves the image in a store of its own. `farwalk store`
/// can replace that image.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_server_init_store(
    server: Option<&mut Server>,
    flash: Option<&Flash>,
) -> Status {
    handle::init(server, || {
        let flash = flash.ok_or(FARWALK_ERR_NULL)?;
        let acceptor = flash.acceptor()?;
        state_with!(Store, Service::image_only().with_store(flash.store()?, acceptor))
    })
}

/// Gives a server an image as farwalk_image_open takes it. Its next steps verify the image, and it
/// then serves that. If the image is faulty the server goes on as it was, and tells its clients.
/// A server of a flash gives FARWALK_ERR_INVALID.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_server_serve_image(
    server: Option<&mut Server>,
    bytes: *const c_void,
    size: usize,
) -> Status {
    fn begin<'a>(service: &mut Service<'a, impl Loads>, bytes: &'a [u8]) -> Result<(), Status> {
        service.begin_image(bytes);
        fault_of(service.fault()).map_or(Ok(()), |fault| Err(fault.status))
    }

    // SAFETY: the header's rules.
    let bytes = unsafe { array(bytes.cast(), size) };
    status(handle::update(server, |state| match &mut state.variant {
        Variant::Loading(server) => begin(server.service_mut(), bytes?),
        Variant::ImageOnly(server) => begin(server.service_mut(), bytes?),
        _ => Err(FARWALK_ERR_INVALID),
    }))
}

/// Lets clients ask for visits, arrivals, fates and trails too. Their tally goes into an arena of
/// `arena_size` bytes, and one that does not fit is refused with the bytes that it needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_server_offer_questions(
    server: Option<&mut Server>,
    arena: *mut u32,
    arena_size: usize,
) -> Status {
    // SAFETY: the header's rules.
    let arena = unsafe { arena::take_whole(arena, arena_size) };
    status(handle::update(server, |state| {
        let arena = arena?;
        match &mut state.variant {
            Variant::Loading(server) => server.service_mut().offer_questions(Some(arena)),
            Variant::ImageOnly(server) => server.service_mut().offer_questions(Some(arena)),
            Variant::Flash(server) => server.service_mut().offer_questions(Some(arena)),
            Variant::Store(server) => server.service_mut().offer_questions(Some(arena)),
        }
        Ok(())
    }))
}

/// Takes a byte from the line, in constant time. It gives FARWALK_OK if a frame is waiting for
/// farwalk_server_respond, and otherwise FARWALK_PENDING. While one waits, bytes are dropped.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_server_push(server: Option<&mut Server>, byte: u8) -> Status {
    status(with_server(
        server,
        |server| if server.push(byte) { Ok(()) } else { Err(FARWALK_PENDING) },
    ))
}

/// Takes a step of the verification of an image, or of the work on the waiting frame. A batch of
/// queries is one step.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_server_step(server: Option<&mut Server>, budget: u32) -> Status {
    status(with_server(server, |server| server.step(budget)))
}

/// Takes the steps that are left, and points `*reply` to the `*size` bytes to send. They last until
/// the next call on this server. There are none if no frame was waiting, or if it was damaged.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_server_respond(
    server: Option<&mut Server>,
    reply: Option<&mut MaybeUninit<*const u8>>,
    size: Option<&mut MaybeUninit<usize>>,
) -> Status {
    let size = size.map(|size| size.write(0));
    write_output(reply, || {
        let size = size.ok_or(FARWALK_ERR_NULL)?;
        with_server(server, |server| {
            let bytes = server.respond();
            *size = bytes.len();
            Ok(bytes.as_ptr())
        })
    })
}

/// Says whether the server holds another map than at the last call. At first it held none.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_server_take_change(
    server: Option<&mut Server>,
    has_changed: Option<&mut MaybeUninit<bool>>,
) -> Status {
    write_output(has_changed, || with_server(server, |server| Ok(server.take_change())))
}

/// Opens the server's map, whatever its format and wherever it lies. The index asks through the
/// server, and gives FARWALK_ERR_STALE once that has another map.
///
/// If there is no map, the index has failed with what was wrong with the image, or else with
/// FARWALK_ERR_NOT_READY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_server_index(
    mut server: Option<&mut Server>,
    index: Option<&mut Index>,
) -> Status {
    handle::init(index, || {
        let facts = with_server(server.as_deref_mut(), |server| Ok(server.facts()))?;
        let fault = fault_of(facts.refusal);
        let Some(map) = facts.map else {
            return Err(fault.unwrap_or(FARWALK_ERR_NOT_READY.into()));
        };
        let fallback = fault.map_or(FARWALK_OK, |fault| fault.status);
        let image = facts.image_version.map(|version| ImageFacts { version, fallback });
        let owner = NonNull::from(server.ok_or(FARWALK_ERR_NULL)?).cast();
        Ok(Origin::Owned(InOwner { owner, map_id: map.id, lend: lend_from_server, image }))
    })
}

fn lend_from_server(owner: NonNull<()>, map_id: u32, question: Question<'_>) -> Result<(), Status> {
    // SAFETY: the owner is a server, which by the header's rules outlasts its indexes and stays
    // put.
    let server = unsafe { owner.cast::<Server>().as_mut() };
    with_server(Some(server), |server| server.lend(map_id, question))
}
