import Select from 'react-select';
import Async from 'react-select/async';
import Creatable from 'react-select/creatable';
import { FRUITS, REFUSED, stage } from './stage.jsx';

const options = FRUITS.map((name) => ({ value: name, label: name }));
const [apple] = options;
const select = (Control, props) => (value, set) => (
  <Control aria-label="Field" options={options} value={value} onChange={set} {...props} />
);
const read = (chosen) => (Array.isArray(chosen) ? chosen.map(read) : chosen?.value);
const loadOptions = (text, answer) =>
  void setTimeout(() => answer(options.filter(({ label }) => label.includes(text))), 700);

stage([
  ['single', apple, 'Pear', 'Pear', select(Select), read],
  ['single, no such option', apple, 'Kiwi', REFUSED, select(Select), read],
  ['single that ignores the choice', apple, 'Pear', REFUSED, select(Select, { onChange: undefined }), read],
  ['without search', apple, 'Pear', 'Pear', select(Select, { isSearchable: false }), read],
  ['cleared', apple, '', null, select(Select, { isClearable: true }), read],
  ['grouped', null, 'Plum', 'Plum', select(Select, { options: [{ label: 'Fruit', options }] }), read],
  ['multiple', [apple], ['Pear', 'Plum'], ['Pear', 'Plum'], select(Select, { isMulti: true }), read],
  ['multiple, by commas', [], 'Pear, Plum', ['Pear', 'Plum'], select(Select, { isMulti: true }), read],
  ['loaded late', null, 'Pear', 'Pear', select(Async, { options: undefined, loadOptions }), read],
  ['creatable', null, 'Kiwi', 'Kiwi', select(Creatable), read],
]);
