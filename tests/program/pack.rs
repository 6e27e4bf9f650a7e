//! Where `farwalk pack` writes, and what it leaves alone.

use crate::images::with_image;

#[test]
fn a_failed_pack_leaves_the_old_image_and_nothing_else() {
    let shell = with_image();
    shell.run("farwalk gen maze --size 5000 >large && mkdir folder").output();
    let (image, text, files) = (shell.read("image"), shell.read("large"), shell.run("ls -A"));
    for failing in [
        "echo 5 1 | farwalk pack maze -o image",
        // A limit on the size of files stands for a full disk.
        "trap '' XFSZ && ulimit -f 8 && farwalk pack maze large -o image",
        "farwalk pack maze large -o nowhere/image",
        "farwalk pack maze large -o folder",
        "farwalk pack maze large -o ./large",
    ] {
        shell.run(failing).message();
        assert_eq!((shell.read("image"), shell.read("large")), (image.clone(), text.clone()));
        assert_eq!(shell.run("ls -A"), files);
    }
}

#[test]
fn pack_keeps_a_link_and_the_permissions_of_the_old_image() {
    let listed = with_image().run(
        "chmod 640 image && ln -s image link && farwalk pack portals portals-1.in -o link &&
         farwalk info image image | head -n 1 && find . -type l -o -perm 640 | sort",
    );
    assert_eq!(listed.output(), "kind: portals\n./image\n./link\n");
}
