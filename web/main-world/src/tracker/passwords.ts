// A page can log or send a password only after reading it from its field, or by submitting what was entered. The hub
// hears of it at that moment, so it can mask the password even if the field is emptied straight afterwards.
import { getterOf, listen, newWeakMap, targetOf } from './builtins';
import type { Hub } from './hub';
import { callNative, wrap, type Trap } from './wrap';

export function trackPasswords(hub: Hub): void {
  const input = HTMLInputElement;
  const typeOf = getterOf<string>(input.prototype, 'type');
  const valueOf = getterOf<string>(input.prototype, 'value');
  /** The last value told of each field. A "show password" button changes its type, and it stays a password. */
  const told = newWeakMap<string>();

  const note = (field: object, value: string) => {
    const before = told.get(field);
    if (before === value || (before === undefined && typeOf(field) !== 'password')) return;
    told.set(field, value);
    if (value) hub.tell('password', value);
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
