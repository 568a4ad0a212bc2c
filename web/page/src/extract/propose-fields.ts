// Proposes fields for a sample of records, by descending through all the records in parallel.
import type { FieldSpec } from '../../../protocol';
import { attribute, childrenOf, FIELDS, inclusiveAncestors, shadowRootOf, shorten, tagOf } from '../dom';
import { takesPlace } from '../dom/tables';
import { NON_RENDERED_TAGS } from '../outline/limits';
import { FieldReader } from './fields';
import { GROUP_HEADING } from './group-headings';
import { classesOf, selectorStep } from './groups';
import type { Records } from './records';
import { beforeRange } from './stated-count';

export interface ProposedField extends FieldSpec {
  name: string;
  /** The field lies inside another field's text, like a link in a sentence. */
  isDetail?: boolean;
}

const MAX_DEPTH = 12;
const MAX_FIELDS = 40;
const MAX_POSITIONS = 20;
const MAX_NAME_CHARS = 60;
const NON_DATA_TAGS = /^(button|svg|br|hr|iframe|video|canvas)$/;
const STYLING = /\d|[:[/]|^(text|font|flex|grid|col|row|block|inline|[mp][trblxy]?|[whd]|css|sc|tw)(-|$)/;
const NAME_OF_TAG: Partial<Record<string, string>> = {
  a: 'link',
  img: 'image',
  time: 'time',
  dt: 'term',
  code: 'code',
};

export const field = (name: string, sel: string | null, more: Partial<FieldSpec> = {}): ProposedField => ({
  ...{ name, sel, get: null, many: false, strip: null },
  ...more,
});

const hasOwnText = (element: Element) =>
  element.matches(FIELDS) ||
  childrenOf(element).some((child) => child instanceof Text && /[\p{L}\p{N}]/u.test(child.data));

/** The spans in a line of a log or of code only colour its words, and differ from line to line. */
const isLineOfCode = (element: Element) =>
  element.childElementCount > 0 &&
  element.matches(':not(:has(:not(span)))') &&
  getComputedStyle(element).whiteSpaceCollapse === 'preserve';

const leadsSomewhere = (link: Element) => !/^(#?$|javascript:)/i.test(attribute(link, 'href') ?? '');

function hasOneLink(cell: Element): boolean {
  const [link, another] = cell.querySelectorAll('a[href]');
  return !!link && !another && leadsSomewhere(link);
}

/** Removes the start that a class shares with one around it, as `line-item-price` does inside `line-item`. */
function withoutNamespace(className: string, element: Element): string {
  const words = className.split('-');
  const outer = [...inclusiveAncestors(element).drop(1).take(MAX_DEPTH).flatMap(classesOf)];
  const isShared = (count: number) =>
    outer.some((name) => `${name}-`.startsWith(`${words.slice(0, count).join('-')}-`));
  let shared = 0;
  while (shared < words.length - 1 && isShared(shared + 1)) shared++;
  return words.slice(shared).join('-');
}

/** A field name taken from the element's label, `itemprop`, class or tag. Generated and styling classes are ignored. */
function nameFor(element: Element, className: string | undefined): string | undefined {
  const label = attribute(element, 'data-label');
  if (label) return shorten(label, MAX_NAME_CHARS);
  const word = attribute(element, 'itemprop') ?? className?.split(/__|--/).at(-1);
  if (word && word.length > 1 && !STYLING.test(word)) return withoutNamespace(word, element).replaceAll('-', '_');
  return /^h\d$/.test(tagOf(element)) ? 'title' : NAME_OF_TAG[tagOf(element)];
}

/** A class in the namespace of the markup around it names a part of that, while one such as `new` is only a state. */
function namingClass(elements: Element[], className: string | undefined): string | undefined {
  const [first] = elements;
  if (!first || !className || className.includes('-')) return className;
  const namesPart = (name: string) =>
    !name.includes('--') &&
    withoutNamespace(name, first) !== name &&
    !STYLING.test(withoutNamespace(name, first)) &&
    elements.every((element) => element.classList.contains(name));
  return classesOf(first).find(namesPart) ?? className;
}

/** Groups the children of `parents` by the selector step that distinguishes each from its siblings. */
function childrenByStep(parents: Element[]): Map<string, { className?: string; siblingSets: Element[][] }> {
  const siblingSets = parents.map((parent) =>
    [...(shadowRootOf(parent)?.children ?? []), ...parent.children].filter(
      (child) => !NON_RENDERED_TAGS.has(tagOf(child)) && (tagOf(child) !== 'tr' || takesPlace(child)),
    ),
  );
  const uses = new Map<string, { siblingSets: number; elements: number }>();
  for (const siblings of siblingSets) {
    const steps = siblings.flatMap((child) => classesOf(child).map((name) => selectorStep(child, name)));
    for (const [step, { length }] of Map.groupBy(steps, (step) => step)) {
      const use = uses.get(step) ?? { siblingSets: 0, elements: 0 };
      uses.set(step, { siblingSets: use.siblingSets + 1, elements: use.elements + length });
    }
  }
  const repeatsOf = (step: string) => {
    const { siblingSets = 0, elements = 0 } = uses.get(step) ?? {};
    return elements - siblingSets;
  };
  // A class scores low if siblings share it or few records have it, because it then does not identify a field.
  const classScore = (step: string) => {
    const { siblingSets = 0 } = uses.get(step) ?? {};
    return repeatsOf(step) || siblingSets * 5 < parents.length ? siblingSets / (parents.length + 1) : siblingSets;
  };
  // A tag that occurs once in each record is one field, even if its class varies from record to record.
  const soleTags = new Set<string>();
  for (const [tag, similar] of Map.groupBy(siblingSets.flat(), tagOf)) {
    const isOnceEach = new Set(similar.map((child) => child.parentNode)).size === similar.length;
    const isSameKind = similar.some((child) =>
      classesOf(child).some((name) => classScore(selectorStep(child, name)) === similar.length),
    );
    if (isOnceEach && !isSameKind && similar.length >= parents.length * 0.9) soleTags.add(tag);
  }
  // Siblings that have the same classes in another order must get the same one, so that their positions tell them apart.
  const byMerit = (a: string, b: string) =>
    classScore(b) - classScore(a) || repeatsOf(a) - repeatsOf(b) || (repeatsOf(a) && a.localeCompare(b));
  const chosen = (child: Element) =>
    soleTags.has(tagOf(child))
      ? undefined
      : classesOf(child).sort((a, b) => byMerit(selectorStep(child, a), selectorStep(child, b)))[0];
  // `.num` alone would find the `.change.num` before it, and that column would be read twice.
  const rivals = new Map<string, Set<string>>();
  for (const child of siblingSets.flat()) {
    const own = chosen(child);
    for (const step of own ? classesOf(child).flatMap((name) => (name === own ? [] : selectorStep(child, name))) : [])
      if (repeatsOf(step)) rivals.set(step, (rivals.get(step) ?? new Set<string>()).add(own ?? ''));
  }
  const hasEmptyClass = siblingSets.flat().some((child) => attribute(child, 'class') === '');
  const withoutClass = hasEmptyClass ? ':not([class]:not([class=""]))' : ':not([class])';
  const fullStep = (child: Element) => {
    const step = selectorStep(child, chosen(child));
    if (!child.classList.length && !soleTags.has(tagOf(child))) return step + withoutClass;
    const others = [...(rivals.get(step) ?? [])].filter((name) => !child.classList.contains(name));
    return others.length ? `${step}:not(${others.map((name) => `.${CSS.escape(name)}`).join()})` : step;
  };

  const byStep = new Map<string, { className?: string; siblingSets: Element[][] }>();
  for (const siblings of siblingSets) {
    for (const [step, similar] of Map.groupBy(siblings, fullStep)) {
      const entry = byStep.get(step) ?? { className: similar[0] && chosen(similar[0]), siblingSets: [] };
      byStep.set(step, entry);
      entry.siblingSets.push(similar);
    }
  }
  return byStep;
}

interface FieldPath {
  path: string[];
  elements: Element[];
  name: string | undefined;
  many: boolean;
  /** An ancestor is already a field, which includes this text. */
  isRead: boolean;
}

function* descend(parent: FieldPath): Generator<ProposedField & { path: string[] }> {
  const { path, elements, many } = parent;
  const [first] = elements;
  if (!first || NON_DATA_TAGS.test(tagOf(first)) || path.length > MAX_DEPTH) return;
  // A record's closed menu holds commands, and no data.
  if (path.length && !elements.some(takesPlace)) return;
  const propose = (name: string, get: string | null = null) => ({
    ...field(name, null, { get, many }),
    path,
    isDetail: parent.isRead,
  });
  const isWhole =
    elements.some(hasOwnText) || isLineOfCode(first) || /^h\d$/.test(tagOf(first)) || (many && !parent.isRead);
  const isRead = parent.isRead || (isWhole && path.length > 0);
  const name = parent.name ?? 'text';
  if (isWhole && !parent.isRead) yield propose(name);
  if (tagOf(first) === 'a' && !(many && parent.isRead) && elements.some(leadsSomewhere))
    yield propose(/^(link|text|title|name)$/.test(name) ? 'url' : `${name}_url`, 'href');
  if (tagOf(first) === 'img') yield propose('image', 'src');
  if (many) return;

  const crossesShadow = (child: Element | undefined) => child?.parentNode instanceof ShadowRoot;
  for (const [step, { className, siblingSets }] of childrenByStep(elements)) {
    const [sample = []] = siblingSets;
    const [child] = sample;
    if (!child) continue;
    const ownName = nameFor(child, namingClass(siblingSets.flat(), className));
    const name = ownName === 'link' ? (parent.name ?? ownName) : (ownName ?? parent.name);
    const inner = (last: string, elements: Element[], many = false) =>
      descend({ path: crossesShadow(child) ? [last] : [...path, `> ${last}`], elements, name, many, isRead });
    if (siblingSets.every((siblings) => siblings.length === 1)) {
      yield* inner(step, siblingSets.flat());
    } else if (
      !isRead &&
      sample.length <= MAX_POSITIONS &&
      siblingSets.every(({ length }) => length === sample.length)
    ) {
      // A position identifies a field only if every record has the same number of these elements.
      for (const n of sample.keys()) {
        yield* inner(
          `:nth-child(${n + 1} of ${step})`,
          siblingSets.flatMap((siblings) => siblings[n] ?? []),
        );
      }
    } else {
      yield* inner(step, siblingSets.flat(), true);
    }
  }
}

/** The shortest selector for a path that finds the same elements in every record of the sample. */
function shortest(path: string[], fields: FieldReader, sample: Element[]): string | null {
  if (!path.length) return null;
  const full = path.join(' ');
  const findFully = fields.finder(full);
  const isSame = (selector: string) => {
    const find = fields.finder(selector);
    return sample.every((record) => {
      const [found, expected] = [find(record), findFully(record)];
      return found.length === expected.length && found.every((element, n) => element === expected[n]);
    });
  };
  const endings = [1, 2].map((steps) => path.slice(-steps).join(' ').replace(/^> /, ''));
  const plain = (selector: string) => selector.replaceAll(':not([class])', '');
  return [...endings, full].flatMap((selector) => [plain(selector), selector]).find(isSame) ?? full;
}

/** What a sample of rows shows of one column. */
export interface ColumnSample {
  heading: string;
  /** What the cells' own markup calls them. */
  name: string | undefined;
  hasLinks: boolean;
  hasValues: boolean;
  /** The grid numbers its rows in this column. */
  isGutter: boolean;
}

/** Has a hole for each column in which no cell is drawn. */
export function sampleColumns(sample: Element[], fields: FieldReader): ColumnSample[] {
  const headings = sample[0] ? fields.columns.headingsFor(sample[0]) : [];
  const rows = sample.map((row) => fields.columns.cellsOf(row));
  const columns: ColumnSample[] = [];
  for (let n = 0; rows.some((cells) => n < cells.length); n++) {
    const cells = rows.flatMap((cells) => cells[n] ?? []);
    const [first] = cells;
    if (!first) continue;
    const isOwn = (name: string) =>
      cells.every((cell) => cell.classList.contains(name)) &&
      rows[0]?.filter((cell) => cell?.classList.contains(name)).length === 1;
    columns[n] = {
      heading: headings[n] ?? '',
      name: nameFor(first, classesOf(first).find(isOwn)),
      hasLinks: cells.filter(hasOneLink).length * 2 > rows.length,
      hasValues: cells.some((cell) => fields.valueOf(cell, 'text')),
      isGutter: cells.every((cell) => cell.matches('[role=rowheader][aria-colindex]') && !/\D/.test(cell.textContent)),
    };
  }
  return columns;
}

export function columnFields(columns: ColumnSample[]): ProposedField[] {
  return columns.flatMap(({ heading, hasLinks, hasValues, isGutter, ...column }, n) => {
    // A column whose heading is just a checkbox is for selecting rows, and holds no data.
    if (/^\[[ x]\]$/.test(heading) || (!heading && (isGutter || !(hasValues || hasLinks)))) return [];
    const isDistinct =
      /\D/.test(heading) && heading.length <= 40 && columns.filter((it) => it.heading === heading).length === 1;
    const lasting = beforeRange(heading);
    const sel = `column=${isDistinct && lasting === heading ? heading : n + 1}`;
    const name = shorten(lasting, MAX_NAME_CHARS) || (column.name ?? `column_${n + 1}`);
    return [field(name, sel), ...(hasLinks ? [field(`${name}_url`, sel, { get: 'href' })] : [])];
  });
}

/** Set `isFinal` for the group that was chosen. Shortening selectors is too slow to do for every candidate. */
export function proposeFields(records: Records, sample: Element[], isFinal: boolean): ProposedField[] {
  const fields = new FieldReader(records);
  const [first] = sample;
  if (!first) return [];
  if (first.matches('tr, [role=row]')) {
    // A single heading is the table's title.
    const isGrouped = new Set(sample.flatMap((row) => fields.groupHeadings.above(row) ?? [])).size > 1;
    return [...columnFields(sampleColumns(sample, fields)), ...(isGrouped ? [field('group', GROUP_HEADING)] : [])];
  }

  const root = { path: [], elements: sample, name: nameFor(first, undefined), many: false, isRead: false };
  const found = [...descend(root).take(MAX_FIELDS)];
  // If the record has text of its own, the fields inside that text are still proposed, as details.
  const isSentence = found.some(({ path, get }) => !path.length && !get);
  const proposed: ProposedField[] = found.map(({ path, isDetail, ...rest }) => ({
    ...rest,
    isDetail: isDetail || (isSentence && path.length > 0),
    sel: isFinal ? shortest(path, fields, sample) : path.join(' ') || null,
  }));
  if (tagOf(first) === 'dt') {
    const many = sample.some((term) => records.siblingsAfter(term).length > 1);
    proposed.push(field('description', '~ dd', { many }));
  }
  return proposed.length ? proposed : [field('text', null)];
}
