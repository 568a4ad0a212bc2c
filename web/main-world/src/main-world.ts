// The little that must run in the page's own world. Nothing here is trusted: the page can change what it calls.
export { restoreLeavePrompts, silenceLeavePrompts } from './beforeunload';
export { toJson } from './to-json';
