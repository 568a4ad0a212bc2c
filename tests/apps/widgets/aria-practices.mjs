// The examples of the ARIA Authoring Practices that are form controls. They have no model but their own attributes.
const attribute = (selector, name) => `document.querySelector('${selector}').getAttribute('${name}')`;
const property = (selector, name) => `document.querySelector('${selector}').${name}`;
const texts = (selector) =>
  `[...document.querySelectorAll('${selector}')].map((it) => it.ariaLabel ?? it.innerText.trim().split('\\n')[0]).join()`;

const toggle = (page, ref, value = 'true', name = 'aria-checked') => [page, ref, value, attribute(ref, name), value];
const text = (page, ref, value, expected = value) => [page, ref, value, property(ref, 'value'), expected];
const number = (page, ref, value) => [page, ref, value, `Number(${attribute(ref, 'aria-valuenow')})`, Number(value)];
const list = (page, ref, value) => [
  page,
  ref,
  value,
  texts(`${ref} :is([aria-selected=true], [aria-checked=true])`),
  String(value),
];
const face = (page, ref, value) => [page, ref, value, property(ref, 'innerText.trim()'), value];

/** Each is `[pattern/example, target, value to give, expression that reads the state, expected state]`. */
export const EXAMPLES = [
  toggle('button/button', '#toggle', 'true', 'aria-pressed'),
  toggle('checkbox/checkbox', '#ex1 li:first-child [role=checkbox]'),
  toggle('checkbox/checkbox-mixed', '.group_checkbox', 'false'),
  text('combobox/combobox-autocomplete-both', '#cb1-input', 'Nevada'),
  text('combobox/combobox-autocomplete-list', '#cb1-input', 'Nevada'),
  text('combobox/combobox-autocomplete-none', '#cb1-input', 'dictionary'),
  text('combobox/combobox-datepicker', '#cb-textbox-1', '2031-12-24', '12/24/2031'),
  face('combobox/combobox-select-only', '#combo1', 'Guava'),
  text('combobox/grid-combo', '#ex1-input', 'Leek'),
  text('dialog-modal/datepicker-dialog', '#id-textbox-1', '2031-12-24', '12/24/2031'),
  [
    'listbox/listbox-actions',
    '#ss_elem_list',
    'Everest',
    attribute('#ss_elem_list', 'aria-activedescendant'),
    'ss_elem_Everest',
  ],
  face('listbox/listbox-collapsible', '#exp_button', 'Fermium'),
  list('listbox/listbox-grouped', '#ss_elem_list', 'Falcon'),
  [
    'listbox/listbox-rearrangeable',
    '#ss_imp_list',
    'Proximity of fast food',
    texts('#ss_imp_list [aria-selected=true]'),
    'Proximity of fast food',
  ],
  list('listbox/listbox-rearrangeable', '#ms_imp_list', ['Leather seats', 'Front seat warmers']),
  list('listbox/listbox-scrollable', '#ss_elem_list', 'Oganesson'),
  list('radio/radio', '#rg1', 'Deep dish'),
  list('radio/radio-activedescendant', '[role=radiogroup]:has(#rb11)', 'Thin crust'),
  list('radio/radio-rating', '.rating-radio', 'four stars'),
  number('slider/slider-color-viewer', '.color-slider.red', '250'),
  number('slider/slider-rating', '#id-rating', '7'),
  number('slider/slider-seek', '#id-seek', '200'),
  number('slider/slider-temperature', '#id-temp-slider', '21.5'),
  number('slider-multithumb/slider-multithumb', '[role=slider].maximum', '300'),
  [
    'spinbutton/datepicker-spinbuttons',
    '#example-group',
    '2031-12-24',
    `[...document.querySelectorAll('#example [role=spinbutton]')].map((it) => it.innerText).join()`,
    '24,December,2031',
  ],
  number('spinbutton/quantity-spinbutton', '#adults', '5'),
  toggle('switch/switch', '#ex1 [role=switch]'),
  toggle('switch/switch-button', '#ex1 [role=switch]:first-of-type'),
  ['switch/switch-checkbox', '#id-switch-1', 'true', property('#id-switch-1', 'checked'), true],
  toggle('toolbar/toolbar', '.item.bold', 'true', 'aria-pressed'),
  [
    'toolbar/toolbar',
    '#ex1 [role=radiogroup]',
    'Text Align Center',
    property('#textarea1', 'style.textAlign'),
    'center',
  ],
  ['toolbar/toolbar', '.menu-button', 'Monospace', property('#textarea1', 'style.fontFamily'), 'monospace'],
  ['toolbar/toolbar', '.item.spinbutton', '20', property('#textarea1', 'style.fontSize'), '20pt'],
];
