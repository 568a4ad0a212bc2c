// Fetches source maps for the hub, which has checked their site.
import type { FetchSourceFile, SourceFile } from '../../../../protocol';

/** The hub has given up by then. */
const TIMEOUT_MS = 10_000;

export async function fetchSourceFile({ url, withCookies, maxBytes }: FetchSourceFile): Promise<SourceFile> {
  try {
    const response = await fetch(url, {
      credentials: withCookies ? 'include' : 'omit',
      redirect: 'manual',
      cache: 'no-store',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.type === 'opaqueredirect') return { failed: 'it redirects' };
    if (!response.ok || !response.body) return { failed: `status ${response.status}` };
    const reader = response.body.getReader();
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    let bytes = 0;
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      bytes += read.value.length;
      if (bytes > maxBytes) return await reader.cancel().then(() => 'tooLarge' as const);
      chunks.push(read.value);
    }
    return { text: await new Blob(chunks).text() };
  } catch {
    return { failed: 'no answer' };
  }
}
