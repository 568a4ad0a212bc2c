import * as R from 'radix-ui';
import { addStyle, FRUITS, REFUSED, stage } from './stage.jsx';

addStyle(`button { min-width: 24px; min-height: 24px } [role=listbox], [role=menu] { background: white } #stage input { width: 30px }
  .slider { position: relative; display: flex; height: 20px } [role=slider] { display: block; width: 20px; height: 20px; background: grey }`);

const each = (Item) =>
  FRUITS.map((name) => (
    <Item key={name} value={name}>
      {name}
    </Item>
  ));
const Option = ({ value }) => (
  <R.Select.Item value={value}>
    <R.Select.ItemText>{value}</R.Select.ItemText>
  </R.Select.Item>
);
const select = (takes) => (value, set) => (
  <R.Select.Root value={value} onValueChange={takes ? set : undefined}>
    <R.Select.Trigger aria-label="Field">
      <R.Select.Value placeholder="None" />
    </R.Select.Trigger>
    <R.Select.Portal>
      <R.Select.Content>
        <R.Select.Viewport>{each(Option)}</R.Select.Viewport>
      </R.Select.Content>
    </R.Select.Portal>
  </R.Select.Root>
);
const toggles = (type) => (value, set) => (
  <R.ToggleGroup.Root aria-label="Field" type={type} value={value} onValueChange={set}>
    {each(R.ToggleGroup.Item)}
  </R.ToggleGroup.Root>
);
const Code = R.unstable_OneTimePasswordField;
const Menu = R.DropdownMenu;

stage([
  [
    'text',
    '',
    'new',
    'new',
    (value, set) => (
      <R.Form.Root>
        <R.Form.Field name="a">
          <R.Form.Label>Field</R.Form.Label>
          <R.Form.Control value={value} onChange={(e) => set(e.target.value)} />
        </R.Form.Field>
      </R.Form.Root>
    ),
  ],
  ['select', '', 'Pear', 'Pear', select(true)],
  ['select that ignores the choice', '', 'Pear', REFUSED, select(false)],
  [
    'checkbox',
    false,
    'true',
    true,
    (value, set) => <R.Checkbox.Root aria-label="Field" checked={value} onCheckedChange={set} />,
  ],
  [
    'checkbox, mixed',
    'indeterminate',
    'false',
    false,
    (value, set) => <R.Checkbox.Root aria-label="Field" checked={value} onCheckedChange={set} />,
  ],
  [
    'switch',
    false,
    'true',
    true,
    (value, set) => <R.Switch.Root aria-label="Field" checked={value} onCheckedChange={set} />,
  ],
  [
    'toggle',
    false,
    'true',
    true,
    (value, set) => <R.Toggle.Root aria-label="Field" pressed={value} onPressedChange={set} />,
  ],
  [
    'radio group',
    'Apple',
    'Pear',
    'Pear',
    (value, set) => (
      <R.RadioGroup.Root aria-label="Field" value={value} onValueChange={set}>
        {each(R.RadioGroup.Item)}
      </R.RadioGroup.Root>
    ),
  ],
  ['toggle group', 'Apple', 'Pear', 'Pear', toggles('single')],
  ['toggle group, multiple', ['Apple'], ['Pear', 'Plum'], ['Pear', 'Plum'], toggles('multiple')],
  [
    'slider',
    [10],
    '65',
    [65],
    (value, set) => (
      <R.Slider.Root className="slider" defaultValue={value} onValueCommit={set}>
        <R.Slider.Track />
        <R.Slider.Thumb aria-label="Field" />
      </R.Slider.Root>
    ),
  ],
  [
    'one-time code',
    '',
    '4071',
    '4071',
    (value, set) => (
      <Code.Root value={value} onValueChange={set}>
        {[0, 1, 2, 3].map((n) => (
          <Code.Input key={n} />
        ))}
      </Code.Root>
    ),
  ],
  [
    'menu of radio items',
    'Apple',
    'Pear',
    'Pear',
    (value, set) => (
      <Menu.Root>
        <Menu.Trigger>Field</Menu.Trigger>
        <Menu.Portal>
          <Menu.Content>
            <Menu.RadioGroup value={value} onValueChange={set}>
              {each(Menu.RadioItem)}
            </Menu.RadioGroup>
          </Menu.Content>
        </Menu.Portal>
      </Menu.Root>
    ),
  ],
]);
