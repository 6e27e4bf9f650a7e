//! The node that keeps a schedule, and takes a new one in the field.

use std::ops::Range;

use farwalk_core::IfFull;
use farwalk_core::wire::{Client, ClientError, Refusal};
use farwalk_tests::line::Packed;
use farwalk_tests::program::{Shell, run};
use farwalk_tests::qemu::{EMCRAFT, Hasty, MICROBIT};
use farwalk_tests::simulate::Walk;
use farwalk_tests::{Map, random};

/// As in the firmware.
const THIS_NODE: u32 = 5;
const NOW: u64 = 1_000_000_000_000;

/// Each node keeps the token, but in one slot of its period, when it passes it to the next.
fn ring(nodes: &[(u32, u32)]) -> Map {
    let lists = (1..).zip(nodes).map(|(node, &(period, passes))| {
        let next = node % nodes.len() as u32 + 1;
        (0..period).map(|slot| if slot == passes { next } else { node }).collect()
    });
    Map::portals(lists.collect())
}

fn packed(map: Map, is_compact: bool) -> Packed {
    Packed::of(random::queries(&mut fastrand::Rng::with_seed(0), map, 10), is_compact)
}

fn announcement(schedule: &Packed) -> String {
    match Walk::of_portals(&schedule.case.map, 1, 0).arrival(&[THIS_NODE], NOW, 1) {
        Some(slots) => format!("the token is here in {slots} slots\n"),
        None => "the token never comes\n".to_owned(),
    }
}

struct Node {
    link: Hasty,
    nonce: u32,
}

impl Node {
    fn client(&mut self) -> Client<&mut Hasty> {
        self.nonce += 1 << 8;
        Client::new(&mut self.link, 300, self.nonce)
    }

    /// It has said what it has to before it replies to another request.
    fn says(&mut self) -> String {
        self.client().status().unwrap();
        self.link.take_text()
    }
}

#[test]
#[ignore = "needs QEMU"]
fn the_node_follows_each_schedule_refuses_other_images_and_keeps_it_over_a_reset() {
    let first = packed(ring(&[(10, 3), (20, 17), (20, 8), (100, 41), (100, 66)]), false);
    // It has the same sizes, so only its tally tells it from the first.
    let second = packed(ring(&[(10, 3), (20, 17), (20, 8), (100, 89), (100, 66)]), false);
    let passing_by = packed(Map::portals([2, 1, 4, 5, 3].map(|next| vec![next]).into()), true);
    assert_ne!(announcement(&first), announcement(&second));
    let unwanted = [
        packed(Map::maze((1..=9).map(|room| vec![room % 9 + 1]).collect()), false),
        packed(ring(&[(2, 1); 4]), false),
        packed(ring(&[(256, 1); 5]), true),
    ];

    for board in [MICROBIT, EMCRAFT] {
        let (mut qemu, client) = board.build("schedule").connect(None);
        let mut node = Node { link: client.into_link(), nonce: 1 << 24 };
        assert_eq!(node.says(), "there is no schedule to follow\n");
        for (schedule, unwanted) in [&first, &second, &passing_by].into_iter().zip(&unwanted) {
            node.client().store(schedule.bytes.clone(), IfFull::Refuse).unwrap();
            assert_eq!(node.says(), announcement(schedule));

            let refused = node.client().store(unwanted.bytes.clone(), IfFull::Refuse);
            assert!(matches!(refused, Err(ClientError::Refused(Refusal::Unwanted))));
            assert_eq!(node.says(), "");

            qemu.monitor("system_reset");
            assert_eq!(node.says(), announcement(schedule));
            schedule.assert_served_by(&mut node.client());
        }
    }
}

#[test]
#[ignore = "needs QEMU"]
fn the_node_gives_a_trail_up_to_the_largest_count_of_steps_and_names_a_longer_one() {
    let schedule = packed(ring(&[(1, 0); 5]), false);
    let shell = Shell::default();
    shell.write("image", &schedule.bytes);
    let (_qemu, port) = MICROBIT.build("schedule").boot(Some(&shell.path("image")));
    let first = u64::MAX - 3;
    let trail = |len| run(&format!("query --trail {len} --device {port}"), format!("1 0 {first}"));

    let walk = Walk::of_portals(&schedule.case.map, 1, 0);
    let cities: Vec<_> = (first..=u64::MAX).map(|moves| walk.after(moves).to_string()).collect();
    assert_eq!(trail(4).output(), cities.join(" ") + "\n");
    assert!(trail(5).message().contains("a trail past step 2^64 - 1"));
}

#[test]
#[ignore = "needs QEMU"]
fn no_update_of_the_node_changes_its_program() {
    const PROGRAM: Range<u64> = 0..0x1_0000;
    let (mut qemu, mut client) = MICROBIT.build("schedule").connect(None);
    let program = qemu.memory(PROGRAM);
    // Two updates use both ends of the region.
    for passes in [0, 1] {
        client.store(packed(ring(&[(2, passes); 5]), false).bytes, IfFull::Refuse).unwrap();
    }
    assert!(qemu.memory(PROGRAM) == program);
}
