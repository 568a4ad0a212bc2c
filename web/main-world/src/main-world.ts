// Functions that the hub calls in the page's main world. Their results are not trusted, because the page can replace
// any built-in that they use.
export { restoreLeavePrompts, silenceLeavePrompts } from './beforeunload';
export { findEditors, monacoField } from './find-editors';
export { nearestHandlers, ownersOf } from './frameworks';
export { callToJson, toJson } from './to-json';
