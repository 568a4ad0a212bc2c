use super::{
    Done, commands,
    dom::{BackendNodeId, Resolved},
    received,
};

commands! {
    "CSS.enable" Enable {} => Done;
    "CSS.disable" Disable {} => Done;
    "CSS.getMatchedStylesForNode" GetMatchedStyles { node_id: i64 } => MatchedStyles;
    "CSS.getStyleSheetText" GetStyleSheetText { style_sheet_id: String } => StyleSheetText;
    /// It also enables the DOM domain, which the CSS domain needs.
    "DOM.getDocument" GetDocument { depth: i32 } => Done;
    "DOM.requestNode" RequestNode { object_id: String } => RequestedNode;
    /// Gives a handle in the main world.
    "DOM.resolveNode" ResolveRequestedNode { node_id: i64, object_group: &'static str } => Resolved;
    "DOM.describeNode" DescribeOwner { backend_node_id: BackendNodeId } => OwnerDescription;
}

received! {
    RequestedNode { node_id: i64 }
    OwnerDescription { node: Owner }
    /// `attributes` has each name followed by its value.
    Owner { attributes: Vec<String> }

    StyleSheetAdded { header: StyleSheetHeader }
    StyleSheetHeader {
        style_sheet_id: String,
        #[serde(rename = "sourceURL")] source_url: String,
        #[serde(rename = "sourceMapURL")] source_map_url: String,
        #[serde(rename = "hasSourceURL")] has_source_url: bool,
        owner_node: Option<BackendNodeId>,
        is_inline: bool,
        is_mutable: bool,
        is_constructed: bool,
        start_line: f64,
    }
    StyleSheetText { text: String }

    /// `inherited` has the same for each ancestor, nearest first. Rules come in rising order of priority.
    MatchedStyles {
        inline_style: Option<Style>,
        attributes_style: Option<Style>,
        #[serde(rename = "matchedCSSRules")] rules: Vec<RuleMatch>,
        inherited: Vec<MatchedStyles>,
    }
    RuleMatch { rule: Rule, matching_selectors: Vec<usize> }
    /// The lists of what encloses the rule start with the innermost.
    Rule {
        selector_list: SelectorList,
        nesting_selectors: Vec<String>,
        origin: String,
        origin_tree_scope_node_id: Option<BackendNodeId>,
        style: Style,
        media: Vec<Text>,
        container_queries: Vec<Text>,
        layers: Vec<Text>,
        starting_styles: Vec<Text>,
    }
    SelectorList { selectors: Vec<Text> }
    Text { text: String, range: Option<Range> }
    Style { style_sheet_id: Option<String>, css_properties: Vec<Property>, shorthand_entries: Vec<Property> }
    /// One that is written in the sheet has a `range`. The others are what Chrome made of those.
    Property { name: String, value: String, important: bool, parsed_ok: Option<bool>, disabled: bool, range: Option<Range> }
    #[derive(Copy, PartialEq)]
    Range { start_line: u32, start_column: u32 }
}
