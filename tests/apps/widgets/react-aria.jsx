import * as A from 'react-aria-components';
import { addStyle, FRUITS, REFUSED, stage } from './stage.jsx';

addStyle(`.react-aria-Popover { background: white } .react-aria-SliderTrack { height: 20px } .react-aria-DateInput { display: inline-block }
  .react-aria-SliderThumb { width: 20px; height: 20px; top: 50%; background: grey }`);

const control = (Control, children, props) => (value, set) => (
  <Control value={value} onChange={set} {...props}>
    <A.Label>Field</A.Label>
    {children}
  </Control>
);
const toggle = (Control) => (value, set) => (
  <Control isSelected={value} onChange={set}>
    Field
  </Control>
);
const each = (Item) =>
  FRUITS.map((name) => (
    <Item key={name} id={name} value={name}>
      {name}
    </Item>
  ));
const list = (
  <A.Popover>
    <A.ListBox>{each(A.ListBoxItem)}</A.ListBox>
  </A.Popover>
);
const select = (
  <>
    <A.Button>
      <A.SelectValue />
    </A.Button>
    {list}
  </>
);
const combobox = (
  <>
    <A.Input />
    <A.Button>▼</A.Button>
    {list}
  </>
);
const segments = (slot) => <A.DateInput slot={slot}>{(segment) => <A.DateSegment segment={segment} />}</A.DateInput>;
const selection = (Control, selectionMode, children) => (value, set) => (
  <Control
    aria-label="Field"
    selectionMode={selectionMode}
    selectedKeys={value}
    onSelectionChange={(keys) => set([...keys])}
  >
    {children}
  </Control>
);

stage([
  ['text', 'old', 'new', 'new', control(A.TextField, <A.Input />)],
  ['search', '', 'new', 'new', control(A.SearchField, <A.Input />)],
  ['number', 1, '1234.5', 1234.5, control(A.NumberField, <A.Input />)],
  [
    'currency',
    1,
    '45',
    45,
    control(A.NumberField, <A.Input />, { formatOptions: { style: 'currency', currency: 'EUR' } }),
  ],
  ['number, too large', 1, '50', REFUSED, control(A.NumberField, <A.Input />, { maxValue: 10 })],
  ['colour', null, '#1A73E8', '#1A73E8', control(A.ColorField, <A.Input />), (value) => value?.toString('hex')],
  ['select', 'Apple', 'Pear', 'Pear', control(A.Select, select)],
  [
    'select, multiple',
    ['Apple'],
    ['Pear', 'Plum'],
    ['Pear', 'Plum'],
    control(A.Select, select, { selectionMode: 'multiple' }),
  ],
  ['combobox', 'Apple', 'Pear', 'Pear', control(A.ComboBox, combobox)],
  ['combobox, no such option', 'Apple', 'Kiwi', REFUSED, control(A.ComboBox, combobox)],
  ['list box', ['Apple'], 'Pear', ['Pear'], selection(A.ListBox, 'single', each(A.ListBoxItem))],
  [
    'list box, multiple',
    ['Apple'],
    ['Pear', 'Plum'],
    ['Pear', 'Plum'],
    selection(A.ListBox, 'multiple', each(A.ListBoxItem)),
  ],
  [
    'tag group',
    ['Apple'],
    ['Pear', 'Plum'],
    ['Pear', 'Plum'],
    selection(A.TagGroup, 'multiple', <A.TagList>{each(A.Tag)}</A.TagList>),
  ],
  ['toggle group', ['Apple'], 'Pear', ['Pear'], selection(A.ToggleButtonGroup, 'single', each(A.ToggleButton))],
  ['checkbox', false, 'true', true, toggle(A.Checkbox)],
  ['switch', false, 'true', true, toggle(A.Switch)],
  ['toggle button', false, 'true', true, toggle(A.ToggleButton)],
  ['checkbox group', ['Apple'], ['Pear', 'Plum'], ['Pear', 'Plum'], control(A.CheckboxGroup, each(A.Checkbox))],
  ['radio group', 'Apple', 'Pear', 'Pear', control(A.RadioGroup, each(A.Radio))],
  [
    'slider',
    10,
    '65',
    65,
    (value, set) => (
      <A.Slider defaultValue={value} onChangeEnd={set}>
        <A.Label>Field</A.Label>
        <A.SliderTrack>
          <A.SliderThumb />
        </A.SliderTrack>
      </A.Slider>
    ),
  ],
  ['date field', null, '2031-12-24', '2031-12-24', control(A.DateField, segments()), String],
  ['time field', null, '18:30', '18:30:00', control(A.TimeField, segments()), String],
  [
    'date and time picker',
    null,
    '2031-01-04T00:05',
    '2031-01-04T00:05:00',
    control(A.DatePicker, <A.Group>{segments()}</A.Group>, { granularity: 'minute' }),
    String,
  ],
  [
    'date range picker',
    null,
    ['2031-01-04', '2031-02-01'],
    '2031-01-04 2031-02-01',
    control(
      A.DateRangePicker,
      <A.Group>
        {segments('start')}
        {segments('end')}
      </A.Group>,
    ),
    (range) => `${range?.start} ${range?.end}`,
  ],
]);
