import * as A from 'antd';
import { FRUITS, MANY, REFUSED, stage } from './stage.jsx';

const optionsOf = (names) => names.map((name) => ({ value: name, label: name }));
const options = optionsOf(FRUITS);
const control = (Control, props) => (value, set) => (
  <Control aria-label="Field" value={value} onChange={set} style={{ width: 300 }} {...props} />
);
const byEvent = (Control, props) => (value, set) => control(Control, props)(value, (e) => set(e.target.value));
const as = (format) => (value) => value?.format(format);
const tree = [
  {
    value: 'Fruit',
    title: 'Fruit',
    label: 'Fruit',
    children: FRUITS.map((name) => ({ value: name, title: name, label: name })),
  },
];

stage([
  ['text', 'old', 'new', 'new', byEvent(A.Input)],
  ['text area', '', 'a\nb', 'a\nb', byEvent(A.Input.TextArea)],
  ['number', 1, '12.5', 12.5, control(A.InputNumber)],
  ['number, too large', 1, '50', REFUSED, control(A.InputNumber, { max: 10 })],
  ['one-time code', '', '407193', '407193', control(A.Input.OTP, { 'aria-label': undefined })],
  ['mentions', '', 'hello', 'hello', control(A.Mentions, { options })],
  ['select', 'Apple', 'Pear', 'Pear', control(A.Select, { options })],
  ['select, long and virtual', null, 'Item 90', 'Item 90', control(A.Select, { options: optionsOf(MANY) })],
  ['select with search', 'Apple', 'Pear', 'Pear', control(A.Select, { options, showSearch: true })],
  ['select, no such option', 'Apple', 'Kiwi', REFUSED, control(A.Select, { options, showSearch: true })],
  ['select that ignores the choice', 'Apple', 'Pear', REFUSED, control(A.Select, { options, onChange: undefined })],
  ['select, multiple', ['Apple'], ['Pear', 'Plum'], ['Pear', 'Plum'], control(A.Select, { options, mode: 'multiple' })],
  ['select, cleared', 'Apple', '', null, control(A.Select, { options, allowClear: true })],
  ['select, multiple, cleared', ['Apple', 'Pear'], [], [], control(A.Select, { options, mode: 'multiple' })],
  ['tags', [], ['red', 'blue'], ['red', 'blue'], control(A.Select, { mode: 'tags' })],
  ['autocomplete', '', 'Kiwi', 'Kiwi', control(A.AutoComplete, { options })],
  ['tree select', null, 'Pear', 'Pear', control(A.TreeSelect, { treeData: tree, treeDefaultExpandAll: true })],
  ['cascader', [], 'Fruit / Plum', ['Fruit', 'Plum'], control(A.Cascader, { options: tree })],
  [
    'checkbox',
    false,
    'true',
    true,
    (value, set) => (
      <A.Checkbox checked={value} onChange={(e) => set(e.target.checked)}>
        Field
      </A.Checkbox>
    ),
  ],
  ['checkbox group', ['Apple'], ['Pear', 'Plum'], ['Pear', 'Plum'], control(A.Checkbox.Group, { options })],
  ['switch', false, 'true', true, control(A.Switch, { style: {} })],
  ['radio group', 'Apple', 'Pear', 'Pear', byEvent(A.Radio.Group, { options })],
  ['radio buttons', 'Apple', 'Pear', 'Pear', byEvent(A.Radio.Group, { options, optionType: 'button' })],
  ['segmented', 'Apple', 'Pear', 'Pear', control(A.Segmented, { options })],
  [
    'slider',
    10,
    '65',
    65,
    (value, set) => <A.Slider ariaLabelForHandle="Field" defaultValue={value} onChangeComplete={set} />,
  ],
  ['range slider', [2, 4], '[6, 9]', [6, 9], control(A.Slider, { range: true, ariaLabelForHandle: ['Field', 'To'] })],
  ['rate', 4, '2', 2, control(A.Rate)],
  ['date picker', null, '2031-12-24', '2031-12-24', control(A.DatePicker), as('YYYY-MM-DD')],
  [
    'date picker, read-only',
    null,
    '2031-12-24',
    '2031-12-24',
    control(A.DatePicker, { inputReadOnly: true }),
    as('YYYY-MM-DD'),
  ],
  [
    'date picker, day first',
    null,
    '2031-12-24',
    '2031-12-24',
    control(A.DatePicker, { format: 'DD/MM/YYYY' }),
    as('YYYY-MM-DD'),
  ],
  ['month picker', null, '2031-12', '2031-12', control(A.DatePicker, { picker: 'month' }), as('YYYY-MM')],
  ['time picker', null, '18:30:00', '18:30', control(A.TimePicker), as('HH:mm')],
  [
    'colour picker',
    '#000000',
    '#1a73e8',
    '#1a73e8',
    (value, set) => <A.ColorPicker value={value} onChange={(it) => set(it.toHexString())} />,
  ],
]);
