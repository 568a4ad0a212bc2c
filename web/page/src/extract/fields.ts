// Finding a field's elements from its record, and reading their values.
import type { FieldSpec } from '../../../protocol';
import {
  attribute,
  maskedValue,
  nameOf,
  normalizeText,
  queryAll,
  queryXPath,
  scopesIn,
  splitSelectors,
  topLevelIndexes,
} from '../dom';
import { ARIA_CELLS, Columns } from './columns';
import { asCss, asXPath, type Records } from './records';

export type Cell = string | string[] | null;
type Finder = (record: Element) => Element[];

const MAX_VALUE_CHARS = 100_000;
const MAX_VALUES = 1_000;
const BOOLEAN_ATTRIBUTES = /^(checked|disabled|selected|open|required|readonly|hidden)$/;

export class FieldReader {
  /** How many values were too long, or lists too full, to be kept whole. */
  cut = 0;
  /** Some field is found outside its record's own markup. */
  readsOutsideRecord = false;
  readonly columns: Columns;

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
        if (!many) return value.slice(0, MAX_VALUE_CHARS);
        values.push(value.slice(0, MAX_VALUE_CHARS));
      }
      return many ? values : null;
    };
  }

  finder(selector: string | null): Finder {
    const sel = selector?.trim();
    if (!sel || sel === '.') return (record) => [record];
    if (sel.startsWith('column=')) {
      this.readsOutsideRecord = true;
      const column = sel.slice('column='.length).trim();
      return (record) => [this.columns.cellIn(record, column) ?? []].flat();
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
      // Past the next record it would borrow that one's value.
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
    const inside: Finder = (record) => this.records.ownedBy(record, this.queryInside(record, scoped));
    if (isRelative || this.records.all[0]?.localName !== 'dt') return inside;
    // A term's definitions are part of it.
    const after = this.finder(
      splitSelectors(css)
        .map((one) => `~ ${one}, ~ * ${one}`)
        .join(),
    );
    return (record) => [...inside(record), ...after(record)];
  }

  /** For a selector that starts with `+` or `~`. It takes the siblings that may be looked at. */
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

  /** Empty if the element has none. */
  valueOf(element: Element, get: string): string {
    const { view } = this.records;
    if (get === 'text') return view.textOf(element) || this.iconTextOf(element);
    if (get === 'href' || get === 'src') return this.urlOf(element, get);
    if (get === 'textContent') return maskedValue(element, normalizeText(element.textContent), view.reveal);
    const isField = element.matches('input, select, textarea');
    const value = get === 'value' && isField ? (element as HTMLInputElement).value : attribute(element, get);
    // An attribute such as `disabled` says everything by being there.
    if (value === '' && BOOLEAN_ATTRIBUTES.test(get)) return 'true';
    return maskedValue(element, value?.trim() ?? '', view.reveal || !isField || !/value/i.test(get));
  }

  /** A table's cell may say yes or no with an icon alone. */
  private iconTextOf(cell: Element): string {
    if (!cell.matches(`td, th, ${ARIA_CELLS}`)) return '';
    const pictures = this.queryInside(cell, 'img, [role=img]').filter((picture) => this.records.view.isShown(picture));
    return normalizeText(pictures.map((it) => nameOf(it, 'image')).join(' '));
  }

  private urlOf(element: Element, name: string): string {
    const holder = attribute(element, name) === null ? this.queryInside(element, `[${name}]`)[0] : element;
    const url = holder && attribute(holder, name)?.trim();
    if (!url) return '';
    // Parsing would percent-encode the spaces of a phone number.
    return /^(tel|mailto|sms):/i.test(url) ? url : (URL.parse(url, holder.baseURI)?.href ?? url);
  }
}
