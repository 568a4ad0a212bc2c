// How the page script asks for a code editor's text, which only the page's main world can reach. The event types start
// with a random name, so the page cannot listen for them.

/** The part of the tracker's channel that names these events. The hub has to pass it through the page's own world. */
export const editorChannelOf = (trackerChannel: string) => trackerChannel.slice(8, 16);

/** Dispatched on an editor's container. */
export const readEditorEvent = (channel: string) => `${channel}.read`;
/** The answer, on `performance`. Its detail is the editor's whole text. */
export const editorTextEvent = (channel: string) => `${channel}.text`;
/** Dispatched on `performance`. Its detail is a list of Monaco's editors. */
export const editorsFoundEvent = (channel: string) => `${channel}.found`;
/** Dispatched on an editor's container. Its detail is two offsets in the editor's text, as `from,to`. */
export const selectInEditorEvent = (channel: string) => `${channel}.select`;
/** The answer, on `performance`, once that range is selected. */
export const editorSelectedEvent = (channel: string) => `${channel}.selected`;
