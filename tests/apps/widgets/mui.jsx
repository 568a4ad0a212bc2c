import * as M from '@mui/material';
import * as X from '@mui/x-date-pickers';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import dayjs from 'dayjs';
import { FRUITS, REFUSED, stage } from './stage.jsx';

const text = (props) => (value, set) => (
  <M.TextField label="Field" value={value} onChange={(e) => set(e.target.value)} {...props} />
);
const items = FRUITS.map((name) => (
  <M.MenuItem key={name} value={name}>
    {name}
  </M.MenuItem>
));
const select = (props) => (value, set) => (
  <M.FormControl fullWidth>
    <M.InputLabel id="label">Field</M.InputLabel>
    <M.Select labelId="label" label="Field" value={value} onChange={(e) => set(e.target.value)} {...props}>
      {items}
    </M.Select>
  </M.FormControl>
);
const input = (params) => <M.TextField {...params} label="Field" />;
const autocomplete = (props) => (value, set) => (
  <M.Autocomplete options={FRUITS} value={value} onChange={(_, it) => set(it)} renderInput={input} {...props} />
);
const toggle = (Toggle) => (value, set) => (
  <M.FormControlLabel label="Field" control={<Toggle checked={value} onChange={(_, it) => set(it)} />} />
);
const slider = (props) => (value, set) => (
  <M.Slider aria-label="Field" defaultValue={value} onChangeCommitted={(_, it) => set(it)} {...props} />
);
const buttons = (props) => (value, set) => (
  <M.ToggleButtonGroup aria-label="Field" value={value} onChange={(_, it) => set(it)} {...props}>
    {FRUITS.map((name) => (
      <M.ToggleButton key={name} value={name}>
        {name}
      </M.ToggleButton>
    ))}
  </M.ToggleButtonGroup>
);
const date = (Picker, props) => (value, set) => (
  <X.LocalizationProvider dateAdapter={AdapterDayjs}>
    <Picker label="Field" value={value} onChange={set} {...props} />
  </X.LocalizationProvider>
);
const as = (format) => (value) => value?.format(format);

stage([
  ['text', 'old', 'new', 'new', text()],
  ['multiline', '', 'a\nb', 'a\nb', text({ multiline: true })],
  ['number', '', '12', '12', text({ type: 'number' })],
  ['select', 'Apple', 'Pear', 'Pear', select()],
  ['select, multiple', ['Apple'], ['Pear', 'Plum'], ['Pear', 'Plum'], select({ multiple: true })],
  ['select that ignores the choice', 'Apple', 'Pear', REFUSED, select({ onChange: undefined })],
  [
    'native select',
    'Apple',
    'Plum',
    'Plum',
    (value, set) => (
      <M.NativeSelect inputProps={{ 'aria-label': 'Field' }} value={value} onChange={(e) => set(e.target.value)}>
        {FRUITS.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </M.NativeSelect>
    ),
  ],
  ['autocomplete', 'Apple', 'Pear', 'Pear', autocomplete()],
  ['autocomplete, cleared', 'Apple', '', null, autocomplete()],
  ['autocomplete that cannot be cleared', 'Apple', '', REFUSED, autocomplete({ disableClearable: true })],
  ['select, multiple, cleared', ['Apple', 'Pear'], [], [], select({ multiple: true })],
  ['autocomplete, by a word', null, 'barley', 'Pearl barley', autocomplete()],
  ['autocomplete, no such option', 'Apple', 'Kiwi', REFUSED, autocomplete()],
  ['autocomplete, multiple', ['Apple'], ['Pear', 'Plum'], ['Pear', 'Plum'], autocomplete({ multiple: true })],
  [
    'autocomplete, free text',
    '',
    'Kiwi',
    'Kiwi',
    (value, set) => (
      <M.Autocomplete
        freeSolo
        options={FRUITS}
        inputValue={value}
        onInputChange={(_, it) => set(it)}
        renderInput={input}
      />
    ),
  ],
  ['tags', [], ['red', 'blue'], ['red', 'blue'], autocomplete({ multiple: true, freeSolo: true })],
  ['one tag', [], 'red', ['red'], autocomplete({ multiple: true, freeSolo: true })],
  ['checkbox', false, 'true', true, toggle(M.Checkbox)],
  ['switch', true, 'false', false, toggle(M.Switch)],
  [
    'radio group',
    'Apple',
    'Pear',
    'Pear',
    (value, set) => (
      <M.RadioGroup aria-label="Field" value={value} onChange={(_, it) => set(it)}>
        {FRUITS.map((name) => (
          <M.FormControlLabel key={name} value={name} label={name} control={<M.Radio />} />
        ))}
      </M.RadioGroup>
    ),
  ],
  ['toggle group', 'Apple', 'Pear', 'Pear', buttons({ exclusive: true })],
  ['toggle group, multiple', ['Apple'], ['Pear', 'Plum'], ['Pear', 'Plum'], buttons()],
  ['slider', 10, '65', 65, slider()],
  ['slider with steps', 30, '20', 20, slider({ step: 10, marks: true })],
  ['slider, between steps', 30, '25', REFUSED, slider({ step: 10 })],
  [
    'range slider',
    [20, 80],
    '35',
    [35, 80],
    slider({ 'aria-label': undefined, getAriaLabel: (n) => (n ? 'End' : 'Field') }),
  ],
  ['rating', 2, '4', 4, (value, set) => <M.Rating value={value} onChange={(_, it) => set(it)} />],
  ['date field', null, '2031-12-24', '2031-12-24', date(X.DateField), as('YYYY-MM-DD')],
  ['date picker', dayjs('2030-01-31'), '2032-02-29', '2032-02-29', date(X.DatePicker), as('YYYY-MM-DD')],
  ['date picker, too late', null, '2032-02-29', REFUSED, date(X.DatePicker, { maxDate: dayjs('2031-01-01') })],
  ['time picker', null, '18:30', '18:30', date(X.TimePicker), as('HH:mm')],
  [
    'date and time picker',
    null,
    '2031-01-04T00:05',
    '2031-01-04 00:05',
    date(X.DateTimePicker),
    as('YYYY-MM-DD HH:mm'),
  ],
]);
