// A spatial index of boxes. Each is filed under the horizontal bands that it crosses, so a query checks only a few.
import type { Clip } from './boxes';

const BAND_HEIGHT = 256;
const MAX_BANDS = 400;

export class BoxIndex<T> {
  private readonly bands = new Map<number, (Clip & { value: T })[]>();

  add(value: T, { left, top, right, bottom }: Clip): void {
    const entry = { value, left, top, right, bottom };
    const first = Math.floor(top / BAND_HEIGHT);
    for (let n = first; n * BAND_HEIGHT < bottom && n < first + MAX_BANDS; n++) {
      const band = this.bands.get(n);
      if (band) band.push(entry);
      else this.bands.set(n, [entry]);
    }
  }

  /** Appends to `found` the value of each box that intersects `area`, once each. */
  collect(area: Clip, found: T[]): void {
    const { top, bottom } = area;
    const first = Math.floor(top / BAND_HEIGHT);
    for (let n = first; n * BAND_HEIGHT <= bottom && n < first + MAX_BANDS; n++) {
      const band = this.bands.get(n);
      if (!band) continue;
      for (const box of band) {
        const isInEarlierBand = n > first && box.top < n * BAND_HEIGHT;
        if (isInEarlierBand || box.top >= bottom || box.bottom <= top) continue;
        if (box.left < area.right && box.right > area.left) found.push(box.value);
      }
    }
  }
}
