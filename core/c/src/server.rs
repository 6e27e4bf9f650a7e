//! The frame server, which `farwalk --device` talks to.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ptr::NonNull;

use farwalk_core::FlashImage;
use farwalk_core::wire::{
    self, Images, Loader, Loads, MapInfo, NoLoader, Refusal, Service, Storing,
};

use crate::arena;
use crate::fault::Fault;
use crate::flash::{Flash, ReadFn};
use crate::index::{Index, Lend, Origin, Question};
use crate::opaque::{self, Opaque};
use crate::pointers::{array, give, pending, status};
use crate::status::*;

/// Answers the framed requests of `farwalk --device`. It never waits for the line. Its map is its
/// image, or what a client has loaded since that arrived. A load never takes the image away.
#[repr(C)]
pub struct Server {
    aligned: MaybeUninit<u64>,
    opaque: [MaybeUninit<usize>; 318],
}

impl Opaque for Server {
    type State = State;
    const TAG: [u8; 4] = *b"fwSV";
}

pub(crate) struct State {
    flavour: Flavour,
    /// Each `init` call sets this to reach only its own flavour, so the others are never linked.
    reach: fn(&mut Flavour) -> Option<&mut dyn Serving>,
}

enum Flavour {
    Loading(wire::Server<'static, Loader<'static>>),
    ImageOnly(wire::Server<'static, NoLoader>),
    Flash(wire::Server<'static, NoLoader, FlashImage<Flash>>),
    Store(wire::Server<'static, NoLoader, Storing<Flash, Flash>>),
}

/// What every flavour does. Whatever is here is linked with its `init` call.
trait Serving {
    fn push(&mut self, byte: u8) -> bool;
    fn step(&mut self, budget: u32) -> Result<(), Status>;
    fn respond(&mut self) -> &[u8];
    fn take_change(&mut self) -> bool;
    /// Its map, the format of that, and what is wrong with its latest image.
    fn facts(&self) -> (Option<MapInfo>, Option<u32>, Option<Refusal>);
    fn lend(&mut self, id: u32, question: Question<'_>) -> Result<(), Status>;
}

impl<L: Loads, I: Images> Serving for wire::Server<'static, L, I> {
    fn push(&mut self, byte: u8) -> bool {
        self.push(byte)
    }

    fn step(&mut self, budget: u32) -> Result<(), Status> {
        pending(self.step(budget))
    }

    fn respond(&mut self) -> &[u8] {
        self.respond()
    }

    fn take_change(&mut self) -> bool {
        self.service_mut().take_change()
    }

    fn facts(&self) -> (Option<MapInfo>, Option<u32>, Option<Refusal>) {
        (self.service().map(), self.service().image_version(), self.service().fault())
    }

    fn lend(&mut self, id: u32, question: Question<'_>) -> Result<(), Status> {
        self.service().map().filter(|map| map.id == id).ok_or(FARWALK_ERR_STALE)?;
        self.service_mut().with_index(|index| question(index)).unwrap_or(Err(FARWALK_ERR_READ))
    }
}

/// The state of a server of this flavour.
macro_rules! serving {
    ($flavour:ident, $service:expr) => {
        Ok(State {
            flavour: Flavour::$flavour(wire::Server::new($service)),
            reach: |flavour| match flavour {
                Flavour::$flavour(server) => Some(server),
                _ => None,
            },
        })
    };
}

fn serve<T>(
    server: Option<&mut Server>,
    work: impl FnOnce(&mut dyn Serving) -> Result<T, Status>,
) -> Result<T, Status> {
    opaque::with(server, |State { flavour, reach }| {
        work(reach(flavour).ok_or(FARWALK_ERR_NOT_READY)?)
    })
}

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
    let arena = unsafe { arena::take_over(arena, arena_size) };
    opaque::set(server, || serving!(Loading, Service::new(arena?)))
}

/// Sets up a server that refuses loads, and links no builder. Give it an image next.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_server_init_image_only(server: Option<&mut Server>) -> Status {
    opaque::set(server, || serving!(ImageOnly, Service::image_only()))
}

/// Sets up a server that refuses loads, and serves an image as farwalk_image_open_flash finds it.
/// Its first steps open and verify that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_server_init_flash(
    server: Option<&mut Server>,
    read: ReadFn,
    context: *mut c_void,
    offset: u32,
    size: u32,
) -> Status {
    opaque::set(server, || {
        let image = Flash::read_only(read, context, offset, size)?;
        serving!(Flash, Service::image_only().with_flash(image))
    })
}

/// As farwalk_server_init_flash, with a store of its own, in which `farwalk store` replaces the
/// image.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_server_init_store(
    server: Option<&mut Server>,
    flash: Option<&Flash>,
) -> Status {
    opaque::set(server, || {
        let flash = *flash.ok_or(FARWALK_ERR_NULL)?;
        serving!(Store, Service::image_only().with_store(flash.store()?, flash))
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
    status(opaque::with(server, |state| match &mut state.flavour {
        Flavour::Loading(server) => begin(server.service_mut(), bytes?),
        Flavour::ImageOnly(server) => begin(server.service_mut(), bytes?),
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
    let arena = unsafe { arena::take_over(arena, arena_size) };
    status(opaque::with(server, |state| {
        arena.map(|arena| match &mut state.flavour {
            Flavour::Loading(server) => server.service_mut().offer_questions(Some(arena)),
            Flavour::ImageOnly(server) => server.service_mut().offer_questions(Some(arena)),
            Flavour::Flash(server) => server.service_mut().offer_questions(Some(arena)),
            Flavour::Store(server) => server.service_mut().offer_questions(Some(arena)),
        })
    }))
}

/// Takes a byte from the line, in constant time. It gives FARWALK_OK if a frame is waiting for
/// farwalk_server_respond, and otherwise FARWALK_PENDING. While one waits, bytes are dropped.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_server_push(server: Option<&mut Server>, byte: u8) -> Status {
    status(serve(server, |server| server.push(byte).then_some(()).ok_or(FARWALK_PENDING)))
}

/// Takes a step of the verification of an image, or of the work on the waiting frame. A batch of
/// queries is one step.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_server_step(server: Option<&mut Server>, budget: u32) -> Status {
    status(serve(server, |server| server.step(budget)))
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
    give(reply, || {
        let size = size.ok_or(FARWALK_ERR_NULL)?;
        serve(server, |server| {
            let bytes = server.respond();
            *size = bytes.len();
            Ok(bytes.as_ptr())
        })
    })
}

/// Whether the server holds another map than at the last call. At first it held none.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_server_take_change(
    server: Option<&mut Server>,
    has_changed: Option<&mut MaybeUninit<bool>>,
) -> Status {
    give(has_changed, || serve(server, |server| Ok(server.take_change())))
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
    let lend: Lend = |owner, id, question| {
        // SAFETY: the header's rules.
        serve(Some(unsafe { owner.cast().as_mut() }), |server| server.lend(id, question))
    };
    opaque::set(index, || {
        let (map, version, refusal) = serve(server.as_deref_mut(), |server| Ok(server.facts()))?;
        let fault = fault_of(refusal);
        let id = map.ok_or(fault.unwrap_or(FARWALK_ERR_NOT_READY.into()))?.id;
        let owner = server.map(NonNull::from).ok_or(FARWALK_ERR_NULL)?.cast();
        let fallback = version.and(fault).map_or(FARWALK_OK, |fault| fault.status);
        Ok(Origin::Lent { owner, id, lend, version, fallback })
    })
}
