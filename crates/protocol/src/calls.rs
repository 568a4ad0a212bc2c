use serde::{Serialize, de::DeserializeOwned};

/// A request with a typed reply. `Receiver` is a marker for who answers it: the extension, the page script or DevTools.
pub trait Call<Receiver>: Serialize + Send + Sync {
    const METHOD: &'static str;
    type Reply: DeserializeOwned + Send + 'static;
}

/// Declares the reply type of each request. In Rust this implements `Call`. In TypeScript it generates a type that maps
/// each method to its request and reply, against which the handlers are checked.
macro_rules! calls {
    ($table:ident for $receiver:ty { $($request:ident => $reply:ty,)+ }) => {
        $(impl $crate::Call<$receiver> for $request {
            const METHOD: &'static str = stringify!($request);
            type Reply = $reply;
        })+

        pub struct $table;

        // This is written by hand because a derived type gets no declaration of its own when it is flattened into
        // another.
        impl ts_rs::TS for $table {
            type WithoutGenerics = Self;
            type OptionInnerType = Self;

            fn name(_: &ts_rs::Config) -> String {
                stringify!($table).into()
            }

            fn inline(config: &ts_rs::Config) -> String {
                let rows = [$(format!("{}: {},", stringify!($request), <($request, $reply)>::name(config))),+];
                format!("{{ {} }}", rows.join(" "))
            }

            fn inline_flattened(config: &ts_rs::Config) -> String {
                Self::name(config)
            }

            fn decl(config: &ts_rs::Config) -> String {
                format!("type {} = {};", stringify!($table), Self::inline(config))
            }

            fn visit_dependencies(visitor: &mut impl ts_rs::TypeVisitor) {
                visitor.visit::<Self>();
                $(visitor.visit::<($request, $reply)>();)+
            }

            fn output_path() -> Option<std::path::PathBuf> {
                Some("protocol.ts".into())
            }
        }
    };
}
pub(crate) use calls;
