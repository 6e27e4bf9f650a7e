//! Where `farwalk pack` writes, and what it leaves alone.

mod c_array;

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
        "farwalk pack maze large -o new/",
        "farwalk pack maze large -o image/",
        "farwalk pack maze large -o ./large",
    ] {
        shell.run(failing).message();
        assert_eq!((shell.read("image"), shell.read("large")), (image.clone(), text.clone()));
        assert_eq!(shell.run("ls -A"), files);
    }
}

#[test]
fn so_does_a_rename_that_fails_as_it_does_onto_a_mount_point() {
    let shell = with_image();
    shell.preload("busy", "#include <errno.h>\nint renameat(void) { errno = EBUSY; return -1; }");
    shell.write(".image.theirs", "a file that only looks like the temporary one");
    let (image, files) = (shell.read("image"), shell.run("ls -A"));
    let ran = shell.run("LD_PRELOAD=./busy.so farwalk pack portals portals-1.in -o image");
    assert!(ran.message().starts_with("image: cannot write it: Device or resource busy"));
    assert_eq!((shell.read("image"), shell.run("ls -A")), (image, files));
}

#[test]
fn pack_keeps_a_link_and_the_permissions_of_the_old_image() {
    let listed = with_image().run(
        "chmod 640 image && ln -s image link && farwalk pack portals portals-1.in -o link &&
         farwalk info image image | head -n 1 && find . -type l -o -perm 640 | sort",
    );
    assert_eq!(listed.output(), "kind: portals\n./image\n./link\n");
}

#[test]
fn pack_refuses_its_own_input_by_any_name() {
    let shell = with_image();
    shell.run("cp maze-1.in text && ln text hard && ln -s text soft").output();
    for arguments in [
        "-o text <text",
        "text -o hard",
        "soft -o text",
        "- -o soft <hard",
        "/dev/stdin -o text <text",
        "/dev/fd/3 -o text 3<text",
        "-o /dev/stdin <text",
        "text -o - >>text",
        "text -o /dev/stdout >>hard",
        "text -o /dev/fd/3 3<>text",
    ] {
        let ran = shell.run(&format!("farwalk pack maze {arguments}"));
        assert!(ran.message().contains("this is the map's own text"), "{arguments}: {ran:?}");
        shell.run("cmp text maze-1.in && cmp hard maze-1.in").output();
    }
}

#[test]
fn pack_writes_to_a_descriptor_where_it_stands() {
    let shell = with_image();
    let made = "farwalk pack maze maze-1.in -o image && ln -s /dev/stdout link";
    shell.run(made).output();
    let expected = [b"before\n", &shell.read("image")[..], b"after\n"].concat();
    let ours = ["-", "/dev/stdout", "/dev/stderr", "/dev/fd/3", "/proc/self/fd/1", "link"];
    for path in ours.into_iter().chain(["/proc/$$/fd/3"]) {
        let pack = format!("farwalk pack maze maze-1.in -o {path}");
        let appending = format!("echo before >f; exec >>f 2>&1 3>&1; {pack}; echo after");
        shell.run(&appending).output();
        assert_eq!(shell.read("f"), expected, "{path}");
        if ours.contains(&path) {
            shell.run(&format!("exec >f 2>&1 3>&1; echo before; {pack}; echo after")).output();
            assert_eq!(shell.read("f"), expected, "{path}");
        }
    }
    for closed_or_for_reading in ["3>&-", "3<f"] {
        let pack = format!("farwalk pack maze maze-1.in -o /dev/fd/3 {closed_or_for_reading}");
        assert!(shell.run(&pack).message().starts_with("/dev/fd/3: cannot write it: "));
        assert_eq!(shell.read("f"), expected);
    }
}

#[test]
fn pack_writes_into_a_named_pipe() {
    let ran = with_image().run(
        "mkfifo pipe && { timeout 60 farwalk pack maze maze-1.in -o pipe & } &&
         timeout 60 farwalk info image pipe | grep kind && test -p pipe",
    );
    assert_eq!(ran.output(), "kind: maze\n");
}

#[test]
fn pack_fails_if_the_reader_of_a_named_pipe_quits_early() {
    let ran = with_image().run(
        "farwalk gen maze --size 50000 >large && mkfifo pipe && { head -c 1 pipe >/dev/null & } &&
         timeout 60 farwalk pack maze large -o pipe",
    );
    assert!(ran.message().starts_with("pipe: cannot write it: Broken pipe"));
}

#[test]
fn pack_follows_dangling_links_but_no_circle() {
    let shell = with_image();
    let listed = shell.run(
        "mkdir folder && ln -s folder/second first && ln -s new folder/second &&
         farwalk pack maze maze-1.in -o first && farwalk info image folder/new | grep kind &&
         find . -type l | sort",
    );
    assert_eq!(listed.output(), "kind: maze\n./first\n./folder/second\n");
    for target in ["link", "nowhere/new"] {
        let pack = format!("ln -sfn {target} link && farwalk pack maze maze-1.in -o link");
        assert!(shell.run(&pack).message().starts_with("link: cannot write it: "));
        assert_eq!(shell.run("readlink link").output().trim_end(), target);
    }
}

#[test]
fn pack_refuses_a_read_only_file_even_to_root() {
    let shell = with_image();
    let image = shell.read("image");
    shell.run("chmod a-w image && ln -s image link").output();
    for path in ["image", "link"] {
        let ran = shell.run(&format!("farwalk pack portals portals-2.in -o {path}"));
        assert_eq!(ran.message(), format!("{path}: cannot write it: it is read-only"));
        assert_eq!(shell.read("image"), image);
    }
}

#[test]
fn a_pack_that_is_killed_as_it_writes_leaves_nothing() {
    let shell = with_image();
    shell.run("farwalk gen maze --size 5000 >large").output();
    let (image, files) = (shell.read("image"), shell.run("ls -A"));
    for path in ["image", "new"] {
        // Passing the limit is a fatal signal, which comes at a known byte of the file.
        let pack = format!("ulimit -c 0 -f 8; farwalk pack maze large -o {path}; kill -l $?");
        assert_eq!(shell.run(&pack).stdout, "XFSZ\n");
        assert_eq!((&shell.read("image"), &shell.run("ls -A")), (&image, &files));
    }
}

#[test]
fn nor_does_one_that_is_interrupted_as_it_syncs() {
    let shell = with_image();
    shell.preload("sync", "#include <signal.h>\nint fdatasync(void) { return raise(SIGTERM); }");
    let files = shell.run("ls -A");
    let pack = "LD_PRELOAD=./sync.so farwalk pack portals portals-1.in -o image; kill -l $?";
    assert_eq!(shell.run(pack).stdout, "TERM\n");
    assert_eq!(shell.run("ls -A"), files);
    shell.run("farwalk info image image").output();
}
