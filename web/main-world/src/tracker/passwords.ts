// A page can log or send a password only after reading it from its field, or by submitting what was entered. The hub
// is told at that moment, so it can mask the password even if the field is emptied straight afterwards.
import { getterOf, listen, newWeakMap, targetOf } from './builtins';
import type { Hub } from './hub';
import { callNative, wrap, type Trap } from './wrap';

export function trackPasswords(hub: Hub): void {
  const input = HTMLInputElement;
  const typeOf = getterOf<string>(input.prototype, 'type');
  const valueOf = getterOf<string>(input.prototype, 'value');
  /** The last value reported for each field. A field stays in here after a "show password" button changes its type. */
  const reported = newWeakMap<string>();

  const note = (field: object, value: string) => {
    const before = reported.get(field);
    if (before === value || (before === undefined && typeOf(field) !== 'password')) return;
    reported.set(field, value);
    if (value) hub.notify('password', value);
  };
  const read: Trap = (native, self, args) => {
    const value = callNative(native, self, args) as string;
    note(self as object, value);
    return value;
  };
  wrap(input.prototype, 'value', () => read, 'get');
  listen(
    window,
    'input',
    (event) => {
      const field = targetOf(event);
      if (field instanceof input) note(field, valueOf(field));
    },
    true,
  );
}
