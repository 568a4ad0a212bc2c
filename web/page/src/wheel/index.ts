import type { Handlers } from '../../../handlers';
import type { WheelCalls } from '../../../protocol';
import { describe, elementOf } from '../dom';
import { clippingOf } from '../dom/clipped-panes';

export const wheelHandlers: Handlers<WheelCalls> = {
  FindClipping: ({ node }) => {
    const clipping = clippingOf(elementOf(node));
    return clipping ? { pane: describe(clipping.pane), distance: clipping.distance } : null;
  },
};
