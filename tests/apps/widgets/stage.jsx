// Shows one control at a time, and keeps what the control tells the app in `window.state`.
import { useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';

export const FRUITS = ['Apple', 'Pear', 'Pearl barley', 'Plum'];
export const MANY = Array.from({ length: 120 }, (_, n) => `Item ${n}`);
/** In place of the expected state, for a value that the control cannot take. */
export const REFUSED = 'refused';

export function addStyle(css) {
  document.head.append(Object.assign(document.createElement('style'), { textContent: css }));
}

function Control({ initial, render }) {
  const [state, setState] = useState(initial);
  window.state = state;
  return render(state, setState);
}

/** Each control is `[name, initial state, value to give, expected state, render(state, setState), read?]`. */
export function stage(controls) {
  const root = createRoot(document.getElementById('stage'));
  window.cases = controls.map(([name, , value, expected]) => ({ name, value, expected }));
  window.show = (index) => {
    const [, initial, , , render, read = (state) => state] = controls[index];
    window.read = () => read(window.state) ?? null;
    flushSync(() => root.render(<Control key={index} initial={initial} render={render} />));
  };
}
