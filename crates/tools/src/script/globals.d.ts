// Declarations for scripts that Tabwright runs. `tabwright types` prints them for the installed version.

interface Reply {
  /** The reply as an agent would read it. */
  text: string;
}

interface NetworkRequest {
  id: string;
  method: string;
  url: string;
  /** Null while the request is pending, or if it failed. */
  status: number | null;
  failure: string | null;
  type: string;
}

/** These are absent from the reply of a call that only reads, such as a screenshot. */
interface Receipt extends Reply {
  tabId: number;
  /** Only the origin, for a site that is not granted. */
  url: string;
  /** Null if the page could not be read, as while it shows a dialog. */
  title: string | null;
  /** The HTTP status of the page. */
  status: number | null;
  /** Whether the address, a text or a control changed, or a dialog opened. */
  changed: boolean;
  /** The pages and data that the call made the page request. */
  requests: NetworkRequest[];
}

/** What a failed call throws. */
interface ToolError extends Error {
  code: string;
}

declare const inputs: Record<string, string>;
declare const console: Record<'log' | 'info' | 'warn' | 'error' | 'debug' | 'table', (...values: unknown[]) => void>;
declare function setTimeout(callback: (...values: never[]) => void, delayMs?: number): number;
declare function clearTimeout(id?: number): void;
