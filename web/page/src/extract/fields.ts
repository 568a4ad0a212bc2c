// Finds a field's elements relative to a record, and reads their values.
import type { FieldSpec } from '../../../protocol';
import {
  attribute,
  isField,
  maskedValue,
  nameOf,
  normalizeText,
  queryAll,
  queryXPath,
  scopesIn,
  shorten,
  splitSelectors,
  stripInvisibleChars,
  topLevelIndexes,
} from '../dom';
import { partsOf } from '../dom/numbered-rows';
import { ARIA_CELLS } from '../dom/tables';
import { textOfIcon } from '../dom/value-icons';
import { displayedValue } from '../outline/render-visible';
import { Columns } from './columns';
import { GROUP_HEADING, GroupHeadings } from './group-headings';
import { asCss, asXPath, type Records } from './records';

export type Cell = string | string[] | null;
type Finder = (record: Element) => Element[];

const MAX_VALUE_CHARS = 100_000;
const MAX_VALUES = 1_000;
const EXACT_TEXTS = 'input, textarea, pre';
const BOOLEAN_ATTRIBUTES = /^(checked|disabled|selected|open|required|readonly|hidden)$/;

export class FieldReader {
  /** How many values or lists were truncated. */
  cut = 0;
  /** Some field is read from outside its record's element, so unchanged markup does not imply unchanged values. */
  readsOutsideRecord = false;
  readonly columns: Columns;
  readonly groupHeadings = new GroupHeadings();

  constructor(private readonly records: Records) {
    this.columns = new Columns(records.view);
  }

  reader({ sel, get, many, strip }: FieldSpec): (record: Element) => Cell {
    const find = this.finder(sel);
    return (record) => {
      const values = [];
      for (const element of find(record)) {
        let value = this.valueOf(element, get ?? 'text');
        if (strip) value = value.replaceAll(strip, '').trim();
        if (!value) continue;
        if (value.length > MAX_VALUE_CHARS || values.length === MAX_VALUES) this.cut++;
        if (values.length === MAX_VALUES) break;
        if (!many) return shorten(value, MAX_VALUE_CHARS);
        values.push(shorten(value, MAX_VALUE_CHARS));
      }
      return many ? values : null;
    };
  }

  finder(selector: string | null): Finder {
    const sel = selector?.trim();
    if (!sel || sel === '.' || sel === ':scope') return (record) => [record];
    if (sel.startsWith('column=')) {
      this.readsOutsideRecord = true;
      const column = sel.slice('column='.length).trim();
      return (record) => [this.columns.cellIn(record, column) ?? []].flat();
    }
    if (sel === GROUP_HEADING) {
      this.readsOutsideRecord = true;
      return (record) => [this.groupHeadings.above(record) ?? []].flat();
    }
    const xpath = asXPath(sel);
    if (xpath) return this.xpathFinder(xpath.replace(/^(\(*)\//, '$1./'));
    const finders = /(^|,)\s*[+~>]/.test(sel)
      ? splitSelectors(sel).map((one) => this.cssFinder(one))
      : [this.cssFinder(sel)];
    const [only] = finders;
    return only && finders.length === 1 ? only : (record) => [...new Set(finders.flatMap((find) => find(record)))];
  }

  private xpathFinder(xpath: string): Finder {
    this.readsOutsideRecord = true;
    const readsSiblings = /^\(*(\.\/)?following-sibling::/.test(xpath);
    return (record) => {
      const found = queryXPath(xpath, record, [record]);
      if (!readsSiblings) return this.records.ownedBy(record, found);
      // Stop at the next record, or a record without this field would get the next one's value.
      const siblings = this.records.siblingsAfter(record);
      return found.filter((element) => siblings.some((sibling) => sibling.contains(element)));
    };
  }

  private cssFinder(selector: string): Finder {
    const isRelative = /^[+~>]/.test(selector);
    const css = asCss(selector, isRelative ? ':scope ' : '');
    if (/^[+~]/.test(css)) {
      this.readsOutsideRecord = true;
      const after = this.siblingFinder(css);
      return (record) => after(this.records.siblingsAfter(record));
    }
    const scoped = isRelative ? `:scope ${css}` : css;
    const inside: Finder = (record) =>
      (partsOf(record) ?? [record]).flatMap((part) => this.records.ownedBy(part, this.queryInside(part, scoped)));
    if (isRelative || this.records.all[0]?.localName !== 'dt') return inside;
    // The `<dd>` elements after a `<dt>` count as part of that record.
    const after = this.finder(
      splitSelectors(css)
        .map((one) => `~ ${one}, ~ * ${one}`)
        .join(),
    );
    return (record) => [...inside(record), ...after(record)];
  }

  /** Handles a selector that starts with `+` or `~`. The returned function takes the siblings to search. */
  private siblingFinder(css: string): (siblings: Element[]) => Element[] {
    const selector = css.slice(1).trim();
    const [end = selector.length] = topLevelIndexes(selector, /[\s>+~]/);
    const [first, rest] = [selector.slice(0, end), selector.slice(end).trim()];
    const further = /^[+~]/.test(rest) ? this.siblingFinder(rest) : undefined;
    return (siblings) =>
      (css.startsWith('+') ? siblings.slice(0, 1) : siblings).flatMap((sibling, n) => {
        if (!sibling.matches(first)) return [];
        if (further) return further(siblings.slice(n + 1));
        return rest ? this.queryInside(sibling, rest.startsWith('>') ? `:scope ${rest}` : rest) : [sibling];
      });
  }

  private queryInside(element: Element, css: string): Element[] {
    return queryAll(css, element, this.records.view.hasShadows ? scopesIn(element) : [element]);
  }

  /** Returns an empty string if the element has no such value. */
  valueOf(element: Element, get: string): string {
    const { view } = this.records;
    if (get === 'text') return this.withExactSpaces(element, view.textOf(element)) || this.iconTextOf(element);
    if (get === 'href' || get === 'src') return this.urlOf(element, get);
    if (get === 'textContent') return maskedValue(element, normalizeText(element.textContent), view.reveal);
    const value = get === 'value' && isField(element) ? element.value : attribute(element, get);
    // A boolean attribute such as `disabled` has an empty value when it is set.
    if (value === '' && BOOLEAN_ATTRIBUTES.test(get)) return 'true';
    return maskedValue(element, value?.trim() ?? '', view.reveal || !isField(element) || !/value/i.test(get));
  }

  /** If the text is all that of one field or one piece of code, its white space is part of the value. */
  private withExactSpaces(element: Element, text: string): string {
    const inner = element.firstElementChild && element.querySelector(EXACT_TEXTS);
    const holder = isField(element) || element instanceof HTMLPreElement ? element : inner;
    const exact =
      holder && (displayedValue(holder, this.records.view.reveal) ?? stripInvisibleChars(holder.textContent));
    return text && exact && normalizeText(exact) === text ? exact.replace(/^\n+/, '').trimEnd() : text;
  }

  /** The names of the icons in a table cell, which may say yes or no with an icon alone. */
  private iconTextOf(cell: Element): string {
    if (!cell.matches(`td, th, ${ARIA_CELLS}`)) return '';
    const pictures = this.queryInside(cell, 'img, [role=img]').filter((picture) => this.records.view.isShown(picture));
    const names = normalizeText(pictures.map((it) => nameOf(it, 'image')).join(' '));
    return names || normalizeText(this.queryInside(cell, 'i, span, svg').map(textOfIcon).join(' '));
  }

  private urlOf(element: Element, name: string): string {
    const holder = attribute(element, name) === null ? this.queryInside(element, `[${name}]`)[0] : element;
    const url = holder && attribute(holder, name)?.trim();
    if (!url) return '';
    // Parsing these URLs would percent-encode the spaces in a phone number.
    return /^(tel|mailto|sms):/i.test(url) ? url : (URL.parse(url, holder.baseURI)?.href ?? url);
  }
}
