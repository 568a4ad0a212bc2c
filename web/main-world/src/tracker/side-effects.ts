// Effects that leave no trace in the DOM, and so would pass for "nothing changed".
import type { Action } from './action';
import { newMap } from './builtins';
import { causingAction, noteSideEffect } from './causes';
import { callNative, ownerNamed, wrap, type Trap } from './wrap';

const WEBGL_DRAWING = 'clear drawArrays drawArraysInstanced drawElements drawElementsInstanced';
const DRAWING = {
  CanvasRenderingContext2D: 'clearRect drawImage fill fillRect fillText putImageData stroke strokeRect strokeText',
  WebGLRenderingContext: WEBGL_DRAWING,
  WebGL2RenderingContext: WEBGL_DRAWING,
  GPUCanvasContext: 'getCurrentTexture',
  ImageBitmapRenderingContext: 'transferFromImageBitmap',
};

/** Each drawing method, with the name of its class. */
const drawingMethods = newMap<{ global: string; name: string }, true>();
let hasCanvas = false;

/** Drawing calls are too frequent to trap for good, so they are wrapped only until an action's first. */
export function watchDrawing(action: Action): void {
  if (!hasCanvas && !document.getElementsByTagName('canvas').length) return;
  const undos = newMap<() => void, true>();
  const stop = () => undos.forEach((_, undo) => undo());
  const draw: Trap = (native, self, args) => {
    const { canvas } = self as { canvas?: Partial<HTMLCanvasElement> };
    // A canvas that is redrawn in every frame shows the answer to input in a task that the input did not cause.
    if (canvas?.isConnected && (causingAction() || canvas.matches?.(':hover, :focus'))) {
      action.sideEffects.set('canvas', true);
      stop();
    }
    return callNative(native, self, args);
  };
  drawingMethods.forEach((_, { global, name }) =>
    undos.set(
      wrap(ownerNamed(global), name, () => draw),
      true,
    ),
  );
  action.cleanups.set(stop, true);
}

export function trackSideEffects(): void {
  for (const [global, names] of Object.entries(DRAWING)) {
    for (const name of names.split(' ')) drawingMethods.set({ global, name }, true);
  }
  wrap(ownerNamed('HTMLCanvasElement'), 'getContext', () => void (hasCanvas = true));
  for (const [effect, global, names] of [
    ['storage', 'Storage', 'clear removeItem setItem'],
    ['storage', 'IDBObjectStore', 'add clear delete put'],
    ['storage', 'Cache', 'add addAll delete put'],
    ['style', 'CSSStyleSheet', 'deleteRule insertRule replace replaceSync'],
    ['media', 'HTMLMediaElement', 'pause play'],
    ['media', 'SpeechSynthesis', 'speak'],
  ] as const) {
    for (const name of names.split(' ')) wrap(ownerNamed(global), name, () => noteSideEffect(effect));
  }
  wrap(ownerNamed('Document'), 'cookie', () => noteSideEffect('storage'), 'set');
}
