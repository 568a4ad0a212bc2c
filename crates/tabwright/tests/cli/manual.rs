use tabwright_store::{ConfigFile, Home};

use crate::user::{User, assert_has};

#[test]
fn the_manual_lists_every_command() {
    let help = User::new().succeeds("--help");
    let commands =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).map_while(|line| line.split_whitespace().next());
    let commands: Vec<_> = commands.filter(|command| *command != "help").collect();
    assert!(commands.contains(&"setup"), "{help}");
    for command in commands {
        assert_has(include_str!("../../../../docs/command-line.md"), &format!("\n| `{command}"));
    }
}

#[test]
fn the_manuals_example_settings_are_valid() {
    let page = include_str!("../../../../docs/configuration.md");
    let page = if cfg!(windows) { page.replace("\"/home/", "\"C:/Users/") } else { page.into() };
    let user = User::new();
    user.write(".tabwright/config.toml", page.split("```").find_map(|block| block.strip_prefix("toml")).unwrap());
    let config = ConfigFile::new(&Home::at(user.path(".tabwright")).unwrap()).current().unwrap();
    assert_eq!(config.sites.iter().count(), 4);
}
