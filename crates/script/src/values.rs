//! Turns a script's values and errors into JSON and text.

use rquickjs::{Coerced, Ctx, Exception, Function, Object, Result, Value, function::This};

use crate::MAX_VALUE_BYTES;

/// The name of the script in stack traces.
pub const FILE_NAME: &str = "script";

/// `None` for a value that JSON leaves out, such as `undefined`.
pub fn to_json<'js>(ctx: &Ctx<'js>, value: Value<'js>) -> Result<Option<serde_json::Value>> {
    let Some(json) = stringify(ctx, value)? else { return Ok(None) };
    if json.len() > MAX_VALUE_BYTES {
        return Err(Exception::throw_range(ctx, &format!("a value has over {} MB of JSON", MAX_VALUE_BYTES >> 20)));
    }
    // The value is parsed inside lists, because it has to stay readable inside the message that carries it.
    match serde_json::from_str::<[[[serde_json::Value; 1]; 1]; 1]>(&format!("[[[{json}]]]")) {
        Ok([[[value]]]) => Ok(Some(value)),
        Err(error) => Err(Exception::throw_range(ctx, &format!("a value cannot leave the script: {error}"))),
    }
}

fn stringify<'js>(ctx: &Ctx<'js>, value: Value<'js>) -> Result<Option<String>> {
    let replacer = Function::new(ctx.clone(), without_loss)?;
    ctx.json_stringify_replacer(value, replacer)?.map(|json| json.to_string()).transpose()
}

/// JSON would silently write `{}` for a map, a set, an error or a promise, and `null` for NaN.
fn without_loss<'js>(ctx: Ctx<'js>, _key: Value<'js>, value: Value<'js>) -> Result<Value<'js>> {
    let text = |text: &str| rquickjs::String::from_str(ctx.clone(), text).map(rquickjs::String::into_value);
    let is_a = |class: &str| match value.as_object() {
        Some(object) => ctx.globals().get::<_, Value>(class).map(|class| object.is_instance_of(class)),
        None => Ok(false),
    };
    let convert = |class: &str, method: &str| {
        let class: Object = ctx.globals().get(class)?;
        class.get::<_, Function>(method)?.call((This(class.clone()), value.clone()))
    };
    match value.as_string() {
        Some(string) if string.to_string().is_err() => well_formed(&ctx, string.clone()).and_then(|it| text(&it)),
        Some(_) => Ok(value),
        None if value.is_promise() => Err(Exception::throw_type(&ctx, "a promise is used as a value; await it")),
        None if value.is_error() || value.is_big_int() || value.as_float().is_some_and(|it| !it.is_finite()) => {
            text(&to_text(&ctx, value.clone())?)
        }
        None if is_a("Map")? => convert("Object", "fromEntries"),
        None if is_a("Set")? => convert("Array", "from"),
        None => Ok(value),
    }
}

/// Cutting a string can leave half of a surrogate pair, which is not valid in Rust.
fn well_formed<'js>(ctx: &Ctx<'js>, string: rquickjs::String<'js>) -> Result<String> {
    let prototype: Object = ctx.globals().get::<_, Object>("String")?.get("prototype")?;
    prototype.get::<_, Function>("toWellFormed")?.call((This(string),))
}

fn to_text<'js>(ctx: &Ctx<'js>, value: Value<'js>) -> Result<String> {
    well_formed(ctx, value.get::<Coerced<rquickjs::String>>()?.0)
}

/// A value as `console.log` shows it. Logging never fails a script, so a circular object is only named.
pub fn display<'js>(ctx: &Ctx<'js>, value: Value<'js>) -> String {
    let json = if value.is_object() && !value.is_error() { stringify(ctx, value.clone()) } else { Ok(None) };
    json.and_then(|json| json.map_or_else(|| to_text(ctx, value.clone()), Ok)).unwrap_or_else(|_| {
        ctx.catch();
        format!("[{}]", value.type_name())
    })
}

/// The lines of the script in an error's stack, the innermost first.
pub fn lines_in(error: &Value) -> Vec<usize> {
    let stack = error.as_exception().and_then(Exception::stack).unwrap_or_default();
    let line = |frame: &str| frame.rsplit_once(&format!("{FILE_NAME}:"))?.1.split([':', ')']).next()?.parse().ok();
    let mut lines: Vec<usize> = stack.lines().filter_map(line).collect();
    lines.dedup();
    lines
}
