//! Looks up what a step's arguments mean, as its tool declares.

use std::convert::Infallible;

use serde_json::Value;
use tabwright_browser::Target;

use crate::{
    dispatch::{ArgumentRole, Arguments, Declaration, Registry},
    json::try_each_text,
};

pub struct Roles<'a> {
    tool: Option<&'a Declaration>,
    /// A role can depend on the other arguments. These are a copy, so that the caller can edit its own.
    arguments: Arguments,
}

impl<'a> Roles<'a> {
    /// No argument of an unknown tool has a role. Validation refuses such a step before it can run.
    pub fn of(tools: &'a Registry, tool: &str, arguments: &Arguments) -> Self {
        Self { tool: tools.get(tool), arguments: arguments.clone() }
    }

    pub fn of_tool(tool: &'a Declaration, arguments: &Arguments) -> Self {
        Self { tool: Some(tool), arguments: arguments.clone() }
    }

    pub fn of_argument(&self, name: &str) -> Option<ArgumentRole> {
        (self.tool?.argument_role)(&[name], &self.arguments)
    }

    /// Calls `visit` with the role, innermost key and text of each string in the argument `name`.
    pub fn try_each_text<E>(
        &self,
        name: &str,
        value: &mut Value,
        mut visit: impl FnMut(Option<ArgumentRole>, &str, &mut String) -> Result<(), E>,
    ) -> Result<(), E> {
        let own_role = self.of_argument(name);
        try_each_text(None, value, &mut |key, text| {
            let role = match (own_role, key) {
                (role, None) => role,
                // The argument holds a recorded locator, of which only the selectors have a role.
                (Some(ArgumentRole::Target), Some(key)) => (key == "locators").then_some(ArgumentRole::Selector),
                (_, Some(key)) => self.tool.and_then(|tool| (tool.argument_role)(&[name, key], &self.arguments)),
            };
            visit(role, key.unwrap_or(name), text)
        })
    }

    /// The refs among the arguments.
    pub fn refs(&self) -> Vec<Target> {
        let mut refs = Vec::new();
        for (name, mut value) in self.arguments.clone() {
            let Ok(()) = self.try_each_text::<Infallible>(&name, &mut value, |role, _, text| {
                let target = role.is_some_and(ArgumentRole::is_selector).then(|| Target::new(&*text));
                refs.extend(target.filter(|target| target.reference().is_some()));
                Ok(())
            });
        }
        refs
    }
}
