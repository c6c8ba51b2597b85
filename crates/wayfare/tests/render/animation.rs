//! The GIF. It is 960 wide, with a border of 38.4.

use crate::rig::{BLOCK, BUILT, FIRST, Folder, Picture, ROAD, ROADWORKS, TEXT, WALLS};

/// Shows `watch` each frame as a viewer would. Returns the delays, and standard error.
fn play(folder: &Folder, mut watch: impl FnMut(usize, &Picture)) -> (Vec<u16>, String) {
    let (bytes, errors) = folder.render(&["scene.toml"], "out.gif");
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(&bytes[..]).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    let width = usize::from(decoder.width());
    let rgba = vec![0; 4 * width * usize::from(decoder.height())];
    let (mut shown, mut delays) = (Picture { width, rgba }, Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        for (old, new) in shown.rgba.chunks_mut(4).zip(frame.buffer.chunks(4)) {
            if new[3] != 0 {
                old.copy_from_slice(new);
            }
        }
        watch(delays.len(), &shown);
        delays.push(frame.delay);
    }
    (delays, errors)
}

#[test]
fn a_follower_moves_at_its_speed_in_real_time() {
    let walker = "[[spawners]]\nname = 'a'\ncount = 1\nfollow = { path = 'road', speed = 50 }";
    let folder = Folder::with_scene(1.0, &[ROAD, walker].concat());
    let (delays, errors) = play(&folder, |frame, picture| {
        assert_eq!(picture.size(), (960, 518));
        // 2.5 units a frame, at 9.6 pixels each.
        let column = 38 + 24 * frame;
        assert_eq!(picture.at(column, 38), FIRST, "frame {frame}");
        assert!(!picture.is_tinted(column + 24, 38));
        assert!(picture.legend_has(FIRST) && picture.legend_has(TEXT));
        assert_eq!(picture.is_tinted(38, 41), frame == 0, "it is wiped");
    });
    assert_eq!((delays, errors.as_str()), (vec![5; 21], ""));
}

#[test]
fn a_long_run_is_sped_up_and_says_so() {
    let folder = Folder::with_scene(0.0, "");
    let scene = "version = 1\ntick_rate = 0.1\nseconds = 300";
    std::fs::write(folder.file("scene.toml"), scene).unwrap();
    let (delays, errors) = play(&folder, |_, _| ());
    assert_eq!(delays, [200; 31]);
    assert!(errors.contains("sped up 5.00 times"), "{errors}");
}

#[test]
fn walls_come_and_go() {
    play(&Folder::with_scene(1.0, WALLS), |frame, picture| {
        let [first, last] = [150, 810].map(|column| picture.at(column, picture.size().1 / 2));
        assert_eq!(
            (first == BLOCK, last == BUILT),
            (frame <= 10, frame > 10),
            "frame {frame}"
        );
    });
}

#[test]
fn roads_come_and_go() {
    play(&Folder::with_scene(1.0, ROADWORKS), |frame, picture| {
        let row = picture.size().1 / 2;
        let is_road = [150, 450, 810].map(|column| picture.at(column, row)[2] > 60);
        assert_eq!(is_road, [frame <= 10, true, frame > 10], "frame {frame}");
    });
}
