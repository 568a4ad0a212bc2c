// Fetches the PDF again with the person's cookies, and hands it to the hub in chunks.
import type { FetchPdf, PdfChunk } from '../../../protocol';

const CHUNK_BYTES = 1 << 20;
/** Well below the time that the hub allows for a call. */
const CHUNK_WAIT_MS = 2000;
/** Ends a download that the hub has abandoned. */
const DOWNLOAD_TIMEOUT_MS = 60_000;

type Read = Uint8Array<ArrayBuffer> | 'finished' | 'failed';

let download: { reads: AsyncGenerator<Read, Read>; next: Promise<IteratorResult<Read, Read>> } | undefined;

async function* readsOf({ fromCache }: FetchPdf): AsyncGenerator<Read, Read> {
  try {
    // A redirect would lead to something other than the tab shows, such as a sign-in page, so it is not followed.
    const response = await fetch(location.href, {
      mode: 'same-origin',
      redirect: 'manual',
      cache: fromCache ? 'only-if-cached' : 'no-store',
      signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS),
    });
    if (!response.ok || !response.body) return 'failed';
    const reader = response.body.getReader();
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      for (let at = 0; at < read.value.length; at += CHUNK_BYTES) yield read.value.subarray(at, at + CHUNK_BYTES);
    }
    return 'finished';
  } catch {
    return 'failed';
  }
}

export function fetchPdf(request: FetchPdf): void {
  const reads = readsOf(request);
  download = { reads, next: reads.next() };
}

export async function readPdfChunk(): Promise<PdfChunk> {
  const current = download;
  if (!current) return 'failed';
  const timeout = new Promise<undefined>((resolve) => setTimeout(resolve, CHUNK_WAIT_MS));
  const read = (await Promise.race([current.next, timeout]))?.value;
  if (read === undefined) return { base64: '' };
  if (typeof read === 'string') return read;
  current.next = current.reads.next();
  return { base64: await base64Of(read) };
}

function base64Of(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([bytes]));
  return new Promise((resolve) => (reader.onload = () => resolve((reader.result as string).split(',')[1] ?? '')));
}
