/** What the page script and the extension's context menu leave for each other in the isolated world. */
export interface PointedGlobal {
  /** The element on which the person last opened a context menu. */
  menuTarget?: WeakRef<Element>;
  /** The element that the person is about to send. */
  pointed?: { token: string; element: Element; outline: Animation };
}
