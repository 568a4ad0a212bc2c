// Tells the keys that edit a field, move the focus or scroll from those that are steps of their own.
import { focusedElement, isPageRoot, referencedBy, roleOf } from '../dom';
import { isPressable } from '../input/controls';
import { fieldKindOf } from '../input/field-kinds';
import { activate, choose, isDropdown, isToggle, modifiersOf } from './activation';
import { editedFieldOf, endEdit, hasLines, noteEnter, touch } from './edits';
import { report, reportGap, targetOf } from './report';

const IGNORED_KEYS = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|NumLock|Dead|Process|Unidentified|Audio.*|Media.*)$/;
const MOVING_KEYS = /^(Arrow.*|Page(Up|Down)|Home|End)$/;
/** With Ctrl or Command, these edit text. */
const EDITING_KEYS = /^([acvxyz]|Backspace|Delete|Insert|Arrow.*|Home|End)$/i;
/** These belong to the browser: they find, zoom, reload, or go to the address bar or another tab. */
const BROWSER_CHORDS = /^(cmd\+(shift\+)?([cflnrtw\d=+-]|Tab|Page(Up|Down))|alt\+Arrow(Left|Right)|F(5|6|11|12))$/i;

function reportKey(element: Element | null, keys: string): void {
  endEdit();
  report({ is: 'key', target: element && !isPageRoot(element) ? targetOf(element) : null, keys });
}

function onKeyInField(field: Element, event: KeyboardEvent, keys: string): void {
  const { key, ctrlKey, metaKey, altKey } = event;
  const isLine = /^(line|number|boxes)$/.test(fieldKindOf(field).is);
  // Ctrl with Alt is AltGr on Windows, which types a character.
  const isShortcut = (ctrlKey || metaKey) && !altKey && !EDITING_KEYS.test(key);
  const walksList = fieldKindOf(field).is === 'line' && /^Arrow(Up|Down)$/.test(key);
  const submits = key === 'Enter' && (isLine || field instanceof HTMLInputElement);
  if (isShortcut || walksList || submits || key === 'Escape') return reportKey(field, keys);
  touch(field);
  if (keys === 'Enter' && hasLines(field)) noteEnter(event);
}

export function onKeyDown(event: KeyboardEvent): void {
  const { key } = event;
  const keys = [...modifiersOf(event), key === ' ' ? 'Space' : key].join('+');
  // Autofill sends key events that have no key.
  if (!key || event.isComposing || IGNORED_KEYS.test(key) || BROWSER_CHORDS.test(keys)) return;
  const focused = focusedElement();
  const [highlighted] = focused ? referencedBy(focused, 'aria-activedescendant') : [];
  if (keys === 'Enter' && highlighted && roleOf(highlighted) === 'option') {
    endEdit();
    return choose(highlighted);
  }
  const field = focused && editedFieldOf(focused);
  if (field) return onKeyInField(field, event, keys);
  if (key === 'Tab') return;

  const isActivated = (it: Element) =>
    keys === 'Space' ? roleOf(it) !== 'link' : keys === 'Enter' && !(isToggle(it) && it instanceof HTMLInputElement);
  if (focused && (isPressable(focused) || isDropdown(focused)) && isActivated(focused)) {
    endEdit();
    return activate(focused, targetOf(focused));
  }
  const isOnPage = !focused || isPageRoot(focused) || /^(link|generic|main)$/.test(roleOf(focused));
  if (isOnPage && (MOVING_KEYS.test(key) || key === ' ')) return;
  // Characters outside any field may be a password for a prompt that the page draws itself, so none is kept.
  if ([...key].length === 1 && key !== ' ' && !event.ctrlKey && !event.metaKey) {
    const searchesList = focused && (isDropdown(focused) || /^(option|listbox)$/.test(roleOf(focused)));
    return searchesList ? undefined : reportGap('typing');
  }
  reportKey(focused, keys);
}
