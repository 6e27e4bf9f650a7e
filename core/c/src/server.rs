//! The frame server, which `farwalk --device` talks to.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use farwalk_core::wire::{self, FlashRegion, Images, InMemory, Loader, Loads, NoLoader, Service};

use crate::chip::{self, Chip, ReadFn};
use crate::fault::Fault;
use crate::index::{self, Index, Source};
use crate::opaque::{self, Opaque};
use crate::pointers::{self, array, give, pending, status};
use crate::status::{
    FARWALK_ERR_INVALID, FARWALK_ERR_NOT_READY, FARWALK_ERR_NULL, FARWALK_ERR_READ,
    FARWALK_PENDING, Status,
};

/// Answers the framed requests of `farwalk --device`. It never waits for the line. It holds one map
/// at a time: its image, or what a client has loaded since.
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

#[expect(clippy::large_enum_variant, reason = "the struct has one size, and there is no heap")]
enum Flavour {
    Loading(wire::Server<'static, Loader<'static>>),
    ImageOnly(wire::Server<'static, NoLoader>),
    Flash(wire::Server<'static, NoLoader, FlashRegion<Chip>>),
}

/// What a frame needs of every flavour. Whatever is here is linked with its `init` call.
trait Serving {
    fn push(&mut self, byte: u8) -> bool;
    fn step(&mut self, budget: u32) -> Result<(), Status>;
    fn respond(&mut self) -> &[u8];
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

fn reach(server: Option<&mut Server>) -> Result<&mut dyn Serving, Status> {
    let State { flavour, reach } = opaque::get_mut(server)?;
    reach(flavour).ok_or(FARWALK_ERR_NOT_READY)
}

/// Sets up a server that builds the maps that clients load, in an arena of `arena_size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_server_init(
    server: Option<&mut Server>,
    arena: *mut u32,
    arena_size: usize,
) -> Status {
    // SAFETY: the header's rules.
    let arena = unsafe { pointers::arena(arena, arena_size) };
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
        // SAFETY: the header's rules.
        let chip = unsafe { Chip::new(read, context) }?;
        let region = FlashRegion::new(chip, chip::region(offset, size));
        serving!(Flash, Service::image_only().with_flash(region))
    })
}

/// Gives a server an image as farwalk_image_open takes it. Its next steps verify the image, and it
/// then serves that. If the image is faulty the server goes on as it was, and tells its clients.
/// A server from farwalk_server_init_flash gives FARWALK_ERR_INVALID.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_server_serve_image(
    server: Option<&mut Server>,
    bytes: *const c_void,
    size: usize,
) -> Status {
    fn begin(
        service: &mut Service<'static, impl Loads, InMemory<'static>>,
        bytes: &'static [u8],
    ) -> Result<(), Status> {
        service.begin_image(bytes);
        service.image_error().map_or(Ok(()), |error| Err(Fault::from(error).status))
    }

    // SAFETY: the header's rules.
    let bytes = unsafe { array(bytes.cast(), size) };
    status(opaque::get_mut(server).and_then(|state| match &mut state.flavour {
        Flavour::Loading(server) => begin(server.service_mut(), bytes?),
        Flavour::ImageOnly(server) => begin(server.service_mut(), bytes?),
        Flavour::Flash(_) => Err(FARWALK_ERR_INVALID),
    }))
}

/// Takes a byte from the line, in constant time. It gives FARWALK_OK if a frame is waiting for
/// farwalk_server_respond, and otherwise FARWALK_PENDING. While one waits, bytes are dropped.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_server_push(server: Option<&mut Server>, byte: u8) -> Status {
    status(reach(server).and_then(|server| server.push(byte).then_some(()).ok_or(FARWALK_PENDING)))
}

/// Takes a step of the verification of an image, or of the work on the waiting frame. A batch of
/// queries is one step.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_server_step(server: Option<&mut Server>, budget: u32) -> Status {
    status(reach(server).and_then(|server| server.step(budget)))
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
        let bytes = reach(server)?.respond();
        *size = bytes.len();
        Ok(bytes.as_ptr())
    })
}

/// Whether the server holds another map than at the last call. At first it held none.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_server_take_change(
    server: Option<&mut Server>,
    has_changed: Option<&mut MaybeUninit<bool>>,
) -> Status {
    give(has_changed, || {
        Ok(match &mut opaque::get_mut(server)?.flavour {
            Flavour::Loading(server) => server.service_mut().take_change(),
            Flavour::ImageOnly(server) => server.service_mut().take_change(),
            Flavour::Flash(server) => server.service_mut().take_change(),
        })
    })
}

/// Opens the map that the server holds, for the firmware's own queries. A client's load overwrites
/// the arena, so open it again after each step or response.
///
/// If there is no map, the index has failed with what was wrong with the image, or else with
/// FARWALK_ERR_NOT_READY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_server_index(
    server: Option<&mut Server>,
    index: Option<&mut Index>,
) -> Status {
    // SAFETY: the header's rules.
    index::open(index, || unsafe {
        match &mut opaque::get_mut(server)?.flavour {
            Flavour::Loading(server) => in_memory(server.service()),
            Flavour::ImageOnly(server) => in_memory(server.service()),
            Flavour::Flash(server) => match server.service_mut().images_mut().image_and_flash() {
                (Some(image), &mut chip) => Ok(Source::in_flash(image, chip)),
                (None, _) => Err(why_no_map(server.service())),
            },
        }
    })
}

/// # Safety
///
/// As [`Source::built`].
unsafe fn in_memory(service: &Service<'static, impl Loads>) -> Result<Source, Fault> {
    if let Some(image) = service.image() {
        // SAFETY: the service was lent these bytes as `'static`.
        let image: farwalk_core::AnyImage<'static> = unsafe { core::mem::transmute(image) };
        return Ok(Source::image(image));
    }
    // SAFETY: the caller's promise.
    service.index().map(|index| unsafe { Source::built(index) }).ok_or_else(|| why_no_map(service))
}

fn why_no_map(service: &Service<'_, impl Loads, impl Images>) -> Fault {
    let status = service.status();
    match service.image_error() {
        Some(error) if !status.is_load_unfinished => error.into(),
        _ if status.is_flash_unreadable => FARWALK_ERR_READ.into(),
        _ => FARWALK_ERR_NOT_READY.into(),
    }
}
