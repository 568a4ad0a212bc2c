// How the service worker and the page script open a related tab: one that the page can script and navigate, as if it
// had opened the tab itself. `extension/src/background/calls/related-tab.ts` describes the steps.

/** The name of the hidden frame that creates the tab. The tab itself is named by the bare token. */
export const openerFrameName = (token: string) => `${token} opener`;

/** From the service worker to the frame that holds the link or form with this token. */
export interface RelatedTabMessage {
  token: string;
  /** `openPopup` takes the place of `navigate` if no related tab could be created. */
  step: 'addFrame' | 'navigate' | 'openPopup';
}

/** The reply to `navigate` and `openPopup`. */
export type RelatedTabResult =
  /** The related tab is loading `url`. If that turns out to be a download, Chrome records it under `downloadUrl`. */
  | { kind: 'navigated'; url: string; downloadUrl: string }
  /** Chrome would not have related the two tabs either, so the extension can open an ordinary one. */
  | { kind: 'unrelated' }
  /** The page could not reach the related tab, and opened a popup instead. */
  | { kind: 'popup' }
  | { kind: 'blocked' };
