//! The node that keeps a schedule, and takes a new one in the field.

use farwalk_core::IfFull;
use farwalk_core::wire::{Client, ClientError, Refusal};
use farwalk_tests::line::Packed;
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
