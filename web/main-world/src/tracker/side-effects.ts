// Records effects that leave no trace in the DOM, so that the receipt does not say "nothing changed".
import type { Action } from './action';
import { newMap } from './builtins';
import { causingAction, noteSideEffect } from './causes';
import { callNative, globalOwner, wrap, type Trap } from './wrap';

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

/** Drawing calls are too frequent to wrap permanently, so they are wrapped only until the action causes one. */
export function watchDrawing(action: Action): void {
  if (!hasCanvas && !document.getElementsByTagName('canvas').length) return;
  const undos = newMap<() => void, true>();
  const stop = () => undos.forEach((_, undo) => undo());
  const draw: Trap = (native, self, args) => {
    const { canvas } = self as { canvas?: Partial<HTMLCanvasElement> };
    // A canvas that is redrawn every frame responds to input in a background task, so hover and focus count too.
    if (canvas?.isConnected && (causingAction() || canvas.matches?.(':hover, :focus'))) {
      action.sideEffects.set('canvas', true);
      stop();
    }
    return callNative(native, self, args);
  };
  drawingMethods.forEach((_, { global, name }) =>
    undos.set(
      wrap(globalOwner(global), name, () => draw),
      true,
    ),
  );
  action.cleanups.set(stop, true);
}

export function trackSideEffects(): void {
  for (const [global, names] of Object.entries(DRAWING)) {
    for (const name of names.split(' ')) drawingMethods.set({ global, name }, true);
  }
  wrap(globalOwner('HTMLCanvasElement'), 'getContext', () => void (hasCanvas = true));
  for (const [effect, global, names] of [
    ['storage', 'Storage', 'clear removeItem setItem'],
    ['storage', 'IDBObjectStore', 'add clear delete put'],
    ['storage', 'Cache', 'add addAll delete put'],
    ['style', 'CSSStyleSheet', 'deleteRule insertRule replace replaceSync'],
    ['media', 'HTMLMediaElement', 'pause play'],
    ['media', 'SpeechSynthesis', 'speak'],
  ] as const) {
    for (const name of names.split(' ')) wrap(globalOwner(global), name, () => noteSideEffect(effect));
  }
  wrap(globalOwner('Document'), 'cookie', () => noteSideEffect('storage'), 'set');
}
