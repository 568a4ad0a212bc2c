// The fields that a sample of records have, found by descending through all of them together.
import type { FieldSpec } from '../../../protocol';
import { attribute, childrenOf, shadowRootOf, tagOf } from '../dom';
import { UNDRAWN_TAGS } from '../outline/limits';
import { Fields } from './fields';
import { classesOf, stepOf } from './groups';
import type { Records } from './records';

export interface Proposed extends FieldSpec {
  name: string;
  /** It lies within another field's words, as a link in a sentence does. */
  isDetail?: boolean;
}

const DEEPEST = 12;
const MOST_FIELDS = 40;
const MOST_POSITIONS = 20;
const NOT_DATA = /^(button|svg|br|hr|iframe|video|canvas)$/;
const NAMES: Partial<Record<string, string>> = { a: 'link', img: 'image', time: 'time', dt: 'term', code: 'code' };

const field = (name: string, sel: string | null, more: Partial<FieldSpec> = {}): Proposed => ({
  ...{ name, sel, get: null, many: false, strip: null },
  ...more,
});

const hasOwnText = (element: Element) =>
  element.matches('input, select, textarea') ||
  childrenOf(element).some((child) => child instanceof Text && /[\p{L}\p{N}]/u.test(child.data));

/** A word for what a class or tag says that an element is. Generated and styling classes say nothing. */
function nameFor(element: Element, className: string | undefined): string | undefined {
  const word = attribute(element, 'itemprop') ?? className?.split(/__|--/).at(-1);
  const isStyling = /\d|[:[/]|^(text|font|flex|grid|col|row|block|inline|[mp][trblxy]?|[whd]|css|sc|tw)(-|$)/;
  if (word && word.length > 1 && !isStyling.test(word)) return word.replaceAll('-', '_');
  return /^h\d$/.test(tagOf(element)) ? 'title' : NAMES[tagOf(element)];
}

/** The children of `parents`, sorted by the step that tells each from its siblings. */
function childrenByStep(parents: Element[]): Map<string, { className?: string; families: Element[][] }> {
  const families = parents.map((parent) =>
    [...(shadowRootOf(parent)?.children ?? []), ...parent.children].filter((child) => !UNDRAWN_TAGS.has(tagOf(child))),
  );
  const uses = new Map<string, { families: number; repeats: boolean }>();
  for (const family of families) {
    const steps = family.flatMap((child) => classesOf(child).map((name) => stepOf(child, name)));
    for (const [step, { length }] of Map.groupBy(steps, (step) => step)) {
      const use = uses.get(step) ?? { families: 0, repeats: false };
      uses.set(step, { families: use.families + 1, repeats: use.repeats || length > 1 });
    }
  }
  // A class that siblings share, or that only a record or two have, does not say which field an element is.
  const merit = (step: string) => {
    const { families = 0, repeats = false } = uses.get(step) ?? {};
    return repeats || families * 5 < parents.length ? families / (parents.length + 1) : families;
  };
  // The one link of each record is one field, even if its class differs with the record's kind.
  const sole = new Set<string>();
  for (const [tag, alike] of Map.groupBy(families.flat(), tagOf)) {
    const isOnceEach = new Set(alike.map((child) => child.parentNode)).size === alike.length;
    const isSameKind = alike.some((child) =>
      classesOf(child).some((name) => merit(stepOf(child, name)) === alike.length),
    );
    if (isOnceEach && !isSameKind && alike.length >= parents.length * 0.9) sole.add(tag);
  }
  const chosen = (child: Element) =>
    sole.has(tagOf(child))
      ? undefined
      : classesOf(child).sort((a, b) => merit(stepOf(child, b)) - merit(stepOf(child, a)))[0];
  const fullStep = (child: Element) =>
    stepOf(child, chosen(child)) + (child.classList.length || sole.has(tagOf(child)) ? '' : ':not([class])');

  const byStep = new Map<string, { className?: string; families: Element[][] }>();
  for (const family of families) {
    for (const [step, alike] of Map.groupBy(family, fullStep)) {
      const entry = byStep.get(step) ?? { className: alike[0] && chosen(alike[0]), families: [] };
      byStep.set(step, entry);
      entry.families.push(alike);
    }
  }
  return byStep;
}

interface Place {
  path: string[];
  elements: Element[];
  name: string | undefined;
  many: boolean;
  /** Its words are part of a field already. */
  isRead: boolean;
}

function* descend(place: Place): Generator<Proposed & { path: string[] }> {
  const { path, elements, many } = place;
  const [first] = elements;
  if (!first || NOT_DATA.test(tagOf(first)) || path.length > DEEPEST) return;
  const propose = (name: string, get: string | null = null) => ({
    ...field(name, null, { get, many }),
    path,
    isDetail: place.isRead,
  });
  const isWhole = elements.some(hasOwnText) || /^h\d$/.test(tagOf(first)) || (many && !place.isRead);
  const isRead = place.isRead || (isWhole && path.length > 0);
  const name = place.name ?? 'text';
  if (isWhole && !place.isRead) yield propose(name);
  if (tagOf(first) === 'a' && !(many && place.isRead))
    yield propose(/^(link|text|title|name)$/.test(name) ? 'url' : `${name}_url`, 'href');
  if (tagOf(first) === 'img') yield propose('image', 'src');
  if (many) return;

  const crossesShadow = (child: Element | undefined) => child?.parentNode instanceof ShadowRoot;
  for (const [step, { className, families }] of childrenByStep(elements)) {
    const [sample = []] = families;
    const [child] = sample;
    if (!child) continue;
    const ownName = nameFor(child, className);
    const name = ownName === 'link' ? (place.name ?? ownName) : (ownName ?? place.name);
    const inner = (last: string, elements: Element[], many = false) =>
      descend({ path: crossesShadow(child) ? [last] : [...path, `> ${last}`], elements, name, many, isRead });
    if (families.every((family) => family.length === 1)) {
      yield* inner(step, families.flat());
    } else if (!isRead && sample.length <= MOST_POSITIONS && families.every(({ length }) => length === sample.length)) {
      // Only where every record has the same number does a position mean the same thing in each.
      for (const n of sample.keys()) {
        yield* inner(
          `:nth-child(${n + 1} of ${step})`,
          families.flatMap((family) => family[n] ?? []),
        );
      }
    } else {
      yield* inner(step, families.flat(), true);
    }
  }
}

/** The shortest spelling of a path that finds the same elements in every record of the sample. */
function shortest(path: string[], fields: Fields, sample: Element[]): string | null {
  if (!path.length) return null;
  const full = path.join(' ');
  const findFully = fields.finder(full);
  const isSame = (selector: string) => {
    const find = fields.finder(selector);
    return sample.every((record) => {
      const [found, meant] = [find(record), findFully(record)];
      return found.length === meant.length && found.every((element, n) => element === meant[n]);
    });
  };
  const endings = [1, 2].map((steps) => path.slice(-steps).join(' ').replace(/^> /, ''));
  const plain = (selector: string) => selector.replaceAll(':not([class])', '');
  return [...endings, full].flatMap((selector) => [plain(selector), selector]).find(isSame) ?? full;
}

function columnFields(sample: Element[], fields: Fields): Proposed[] {
  const headings = sample[0] ? fields.columns.headingsFor(sample[0]) : [];
  const rows = sample.map((row) => fields.columns.cellsOf(row));
  return Array.from({ length: Math.max(...rows.map((cells) => cells.length)) }).flatMap((_, n) => {
    const heading = headings[n] ?? '';
    // A column under a bare checkbox is for selecting rows.
    if (/^\[[ x]\]$/.test(heading)) return [];
    const isDistinct =
      /\D/.test(heading) && heading.length <= 40 && headings.indexOf(heading) === headings.lastIndexOf(heading);
    const sel = `column=${isDistinct ? heading : n + 1}`;
    const name = heading.slice(0, 60) || `column_${n + 1}`;
    const links = rows.filter((cells) => cells[n]?.querySelectorAll('a[href]').length === 1);
    return [field(name, sel), ...(links.length * 2 > rows.length ? [field(`${name}_url`, sel, { get: 'href' })] : [])];
  });
}

/** `isFinal` is for the records that were chosen, whose selectors are worth shortening. */
export function proposeFields(records: Records, sample: Element[], isFinal: boolean): Proposed[] {
  const fields = new Fields(records);
  const [first] = sample;
  if (!first) return [];
  if (first.matches('tr, [role=row]')) return columnFields(sample, fields);

  const root = { path: [], elements: sample, name: nameFor(first, undefined), many: false, isRead: false };
  const found = [...descend(root).take(MOST_FIELDS)];
  // Words of the record's own do not hide the fields among them.
  const isSentence = found.some(({ path, get }) => !path.length && !get);
  const proposed: Proposed[] = found.map(({ path, isDetail, ...rest }) => ({
    ...rest,
    isDetail: isDetail || (isSentence && path.length > 0),
    sel: isFinal ? shortest(path, fields, sample) : path.join(' ') || null,
  }));
  if (tagOf(first) === 'dt') {
    const many = sample.some((term) => records.tailOf(term).length > 1);
    proposed.push(field('description', '~ dd', { many }));
  }
  return proposed.length ? proposed : [field('text', null)];
}
