use serde::{Serialize, de::DeserializeOwned};

/// A request with a typed reply. `Receiver` says who answers it: the extension, the page script or DevTools.
pub trait Call<Receiver>: Serialize + Send + Sync {
    const METHOD: &'static str;
    type Reply: DeserializeOwned + Send + 'static;
}

/// Pairs requests with replies, for Rust as `Call` and for TypeScript as a table that its handlers must match.
macro_rules! calls {
    ($table:ident for $receiver:ty { $($request:ident => $reply:ty,)+ }) => {
        $(impl $crate::Call<$receiver> for $request {
            const METHOD: &'static str = stringify!($request);
            type Reply = $reply;
        })+

        #[derive(ts_rs::TS)]
        #[allow(non_snake_case)]
        pub struct $table {
            $(pub $request: ($request, $reply),)+
        }
    };
}
pub(crate) use calls;
