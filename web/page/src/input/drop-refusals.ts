// Tells whether the page accepts an HTML drag where it is now. Some pages take a drop only in the gaps between items.
import type { Point } from '../../../protocol';
import { watchSignal } from '../runtime/watching';
import { onTrusted } from './events';

class DragWatch {
  hasTriedGap = false;
  readonly signal: AbortSignal;
  private latest?: DragEvent;

  constructor() {
    const ended = new AbortController();
    this.signal = AbortSignal.any([ended.signal, watchSignal()]);
    onTrusted('dragover', this.signal, (event) => (this.latest = event));
    for (const type of ['drop', 'dragend'] as const) onTrusted(type, this.signal, () => ended.abort());
  }

  /** Where the drag is, if the page would ignore a drop there. */
  get refusedAt(): Point | undefined {
    const { latest } = this;
    if (!latest || (latest.defaultPrevented && latest.dataTransfer?.dropEffect !== 'none')) return undefined;
    return { x: latest.clientX, y: latest.clientY };
  }
}

let current: DragWatch | undefined;

/** Starts watching the drag that is under way, unless that has been done. */
export function watchDrag(): DragWatch {
  if (!current || current.signal.aborted) current = new DragWatch();
  return current;
}
