//! The functions that a script has, and their TypeScript declarations.

use crate::{
    arguments::{Schema, Type},
    dispatch::{Declaration, Registry},
};

pub fn functions(registry: &Registry) -> impl Iterator<Item = &Declaration> {
    registry.0.iter().filter(|tool| tool.script_result.is_some())
}

/// The text of a `.d.ts` file.
pub fn type_declarations(registry: &Registry) -> String {
    let declare = |tool: &Declaration| {
        let optional = if tool.schema.required.is_empty() { "?" } else { "" };
        let (arguments, result) = (type_of(&tool.schema, ""), tool.script_result.unwrap_or_default());
        let about = comment(tool.description);
        format!("\n{about}\ndeclare function {}(args{optional}: {arguments}): Promise<{result}>;\n", tool.name)
    };
    include_str!("globals.d.ts").to_owned() + &functions(registry).map(declare).collect::<String>()
}

fn comment(text: &str) -> String {
    format!("/** {} */", text.replace("*/", "*\\/"))
}

fn type_of(schema: &Schema, indent: &str) -> String {
    match schema.r#type {
        Type::String if !schema.choices.is_empty() => {
            schema.choices.iter().map(|choice| format!("{choice:?}")).collect::<Vec<_>>().join(" | ")
        }
        // Clients are told `string` for an argument that takes several kinds of value.
        Type::String => "string | number | boolean | (string | number)[]".into(),
        Type::Integer | Type::Number => "number".into(),
        Type::Boolean => "boolean".into(),
        Type::Array => format!("Array<{}>", schema.items.as_ref().map_or("unknown".into(), |it| type_of(it, indent))),
        Type::Object if schema.properties.is_empty() => "Record<string, unknown>".into(),
        Type::Object => {
            let inner = format!("{indent}  ");
            let property = |(name, property): (&String, &Schema)| {
                let about = property.help.as_ref().map(|help| format!("{inner}{}\n", comment(help)));
                let optional = if schema.required.contains(name) { "" } else { "?" };
                format!("{}{inner}{name}{optional}: {};\n", about.unwrap_or_default(), type_of(property, &inner))
            };
            format!("{{\n{}{indent}}}", schema.properties.iter().map(property).collect::<String>())
        }
    }
}
