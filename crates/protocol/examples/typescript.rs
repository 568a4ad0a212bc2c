//! Prints `web/protocol.ts`: every type that the extension or the page script sends or receives.

use std::collections::BTreeMap;

use tabwright_protocol::{extension, handshake, page};
use ts_rs::{Config, TS, TypeVisitor};

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, (std::any::TypeId, String)>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() {
            let name = T::ident(&self.config);
            let declaration = (std::any::TypeId::of::<T::WithoutGenerics>(), T::decl(&self.config));
            if let Some(earlier) = self.by_name.insert(name.clone(), declaration.clone()) {
                assert_eq!(earlier.0, declaration.0, "two protocol types are named {name}");
                return;
            }
            T::visit_dependencies(self);
        }
        T::visit_generics(self);
    }
}

fn main() {
    let mut declarations = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    declarations.visit::<extension::ExtensionCalls>();
    declarations.visit::<extension::ToExtension<()>>();
    declarations.visit::<extension::FromExtension>();
    declarations.visit::<(handshake::Challenge, handshake::Answer, handshake::Welcome)>();
    declarations.visit::<(handshake::Pairing, handshake::BrowserHello)>();
    declarations.visit::<page::PageCalls>();
    declarations.visit::<page::PageAnswer<()>>();

    println!("// Generated from crates/protocol by `npm run types`.");
    for (_, declaration) in declarations.by_name.values() {
        println!("export {declaration}");
    }
}
