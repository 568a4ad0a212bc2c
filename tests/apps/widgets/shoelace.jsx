import '@shoelace-style/shoelace/dist/shoelace.js';
import theme from '@shoelace-style/shoelace/dist/themes/light.css';
import { addStyle, FRUITS, stage } from './stage.jsx';

addStyle(theme);

const each = (tag) => FRUITS.map((name, n) => `<${tag} value="f${n}">${name}</${tag}>`).join('');
/** The app learns the value from `sl-change`. */
const control =
  (tag, attributes = '', content = '') =>
  (_, set) => {
    const mount = (holder) => {
      if (!holder || holder.firstChild) return;
      holder.innerHTML = `<${tag} label="Field" ${attributes}>${content}</${tag}>`;
      holder.addEventListener('sl-change', () => set(holder.firstChild.checked ?? holder.firstChild.value));
    };
    return <div ref={mount} />;
  };

stage([
  ['text', null, 'new', 'new', control('sl-input', 'value="old"')],
  ['number', null, '12', '12', control('sl-input', 'type="number"')],
  ['date', null, '2031-12-24', '2031-12-24', control('sl-input', 'type="date"')],
  ['text area', null, 'a\nb', 'a\nb', control('sl-textarea')],
  ['select', null, 'Pear', 'f1', control('sl-select', 'value="f0"', each('sl-option'))],
  [
    'select, multiple',
    null,
    ['Pear', 'Plum'],
    ['f1', 'f3'],
    control('sl-select', 'multiple value="f0"', each('sl-option')),
  ],
  ['checkbox', null, 'true', true, control('sl-checkbox', '', 'Field')],
  ['switch', null, 'true', true, control('sl-switch', '', 'Field')],
  ['radio group', null, 'Pear', 'f1', control('sl-radio-group', 'value="f0"', each('sl-radio'))],
  ['radio buttons', null, 'Pear', 'f1', control('sl-radio-group', 'value="f0"', each('sl-radio-button'))],
  ['range', null, '65', 65, control('sl-range')],
  ['rating', null, '4', 4, control('sl-rating')],
  ['colour picker', null, '#1a73e8', '#1a73e8', control('sl-color-picker')],
]);
