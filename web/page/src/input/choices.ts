// Judges whether a list or dropdown has taken the options that were chosen in it.
import type { Verdict } from '../../../protocol';
import { selectedLabels } from '../dom';
import { clearButtonOf, faceOf, textsAfter, textsInFace } from './faces';
import {
  allowsSeveral,
  bestMatches,
  fold,
  hasState,
  hasWords,
  labelOf,
  optionsInside,
  seenIn,
  selectedAmong,
  textsOf,
} from './options';
import { selectBehind } from './stand-ins';

const REMOVERS = ':is([class*=remove i], [aria-label^=remove i], [title^=remove i]):not(:has(input))';

/** What each face showed before the fill. */
const earlierTexts = new WeakMap<Element, Set<string>>();
const earlierUrls = new WeakMap<Element, string>();

const typedIn = (field: Element) => (field instanceof HTMLInputElement ? field.value : '');

export function rememberFace(field: Element): void {
  const texts = [typedIn(field), ...textsInFace(field, new Set()).map(({ text }) => text)];
  earlierTexts.set(field, new Set(texts.map(fold)));
  earlierUrls.set(field, location.href);
}

export function judgeList(list: Element, wanted: string[], exclusive: boolean) {
  const options = optionsInside(list);
  const selected = selectedAmong(options);
  const chosen = wanted.map((text) => bestMatches(options, text, textsOf).found[0]);
  const held = chosen.map((option) => !!option && selected.includes(option));
  const hasOthers = exclusive && selected.some((option) => !chosen.includes(option));
  const verdict: Verdict = !options.some(hasState) ? 'unknown' : held.includes(false) || hasOthers ? 'lacks' : 'holds';
  return { shown: selected.map(labelOf).join(', '), verdict, held };
}

function removerOf(field: Element, chips: string[]): Element | undefined {
  const chipOf = (button: Element) => fold(button.parentElement?.textContent.replace(button.textContent, '') ?? '');
  return [...faceOf(field).querySelectorAll(REMOVERS)].find((button) => chips.includes(chipOf(button)));
}

/** `labels` are those of the options that were chosen for `wanted`. A face may show them shorter or longer. */
export function judgeDropdown(field: Element, wanted: string[], labels: string[], exclusive: boolean) {
  const seen = seenIn(field);
  // A face that is redrawn with several parts looks like a list that has opened inside the field.
  const isRow = (it: Element) => field.ariaExpanded !== 'false' || it.matches('li, [role]');
  const face = textsInFace(field, new Set([...seen.options].filter(isRow)));
  const typed = typedIn(field);
  const texts = face.map(({ text }) => text);
  const shown = [...texts, texts.includes(typed) ? '' : typed].filter(Boolean).join(', ');
  const withParts = (some: string[]) =>
    some
      .flatMap((text) => [text, ...text.split(seen.isNested ? /[,/>›]/ : ',')])
      .map(fold)
      .filter(Boolean);
  const drawn = withParts([...texts, texts.join(' ')]);
  const all = [...drawn, ...withParts([typed])];
  const ours = [...wanted, ...labels].map(fold);
  const isOtherOption = (text: string) => seen.labels.has(text) && !ours.includes(text);
  const earlier = earlierTexts.get(field) ?? new Set();
  const fresh = [...texts, typed === seen.typed ? '' : typed]
    .map(fold)
    .filter((text) => text && !earlier.has(text) && !isOtherOption(text));

  const chipTexts = face.flatMap(({ text, isChip }) => (isChip ? fold(text) : []));
  const areChips = (list: string) => list.split(/[,;]/).every((part) => chipTexts.includes(fold(part)));
  const held = wanted.map((text) => drawn.includes(fold(text)) || areChips(text));
  const isExact = labels.map((label) => all.includes(fold(label)) || areChips(label));
  const isShown = labels.map(
    (label, n) => isExact[n] || held[n] || fresh.some((text) => hasWords(text, label) || hasWords(label, text)),
  );
  const options = [...seen.options].filter((option) => option.isConnected && hasState(option));
  const selected = selectedAmong(options).map((option) => fold(labelOf(option)));
  const select = selectBehind(field);
  const chips = (select?.multiple ? selectedLabels(select) : face.filter((it) => it.isChip).map((it) => it.text)).map(
    fold,
  );
  // A chip may shorten its label. But beside the chip "New York", "York" is another choice.
  const isOurs = (chip: string) =>
    ours.includes(chip) || (isExact.includes(false) && ours.some((our) => hasWords(our, chip)));
  const leftOver = chips.filter((chip) => earlier.has(chip) && !isOurs(chip));
  const ourParts = withParts(ours);
  const showsMore = seen.isMultiple && drawn.some((text) => isOtherOption(text) && !ourParts.includes(text));

  const judge = (): Verdict => {
    // An emptied field may show a placeholder, but neither an option nor what it showed before.
    if (!wanted.length)
      return typed || drawn.some((text) => earlier.has(text) || isOtherOption(text)) ? 'lacks' : 'holds';
    if (!isShown.includes(false)) return exclusive && (leftOver.length || showsMore) ? 'holdsMore' : 'holds';
    const showsOther = all.some(isOtherOption);
    const areSelected = labels.map(fold).every((label) => selected.includes(label) || seen.marked.has(label));
    if (areSelected && (allowsSeveral(options) || !showsOther)) return 'holds';
    // A face may show a code or a count instead of the labels.
    const isSummary = fresh.some((text) => labels.length === 1 || /\d/.test(text));
    // If the choice was on show before, what has taken its place is a placeholder.
    if (isSummary && !showsOther && !wanted.some((text) => earlier.has(fold(text)))) return 'holds';
    return showsOther || typed || options.length || isShown.includes(true) ? 'lacks' : 'unknown';
  };
  let verdict = judge();
  if (isShown.includes(false) && verdict !== 'lacks') {
    const after = field.ariaExpanded === 'true' ? [] : textsAfter(field, seen.options);
    const isListed = (label: string, n: number) =>
      after.some((text) => [label, wanted[n] ?? ''].map(fold).includes(fold(text)));
    if (labels.every(isListed)) return { shown: after.join(', '), verdict: 'holds' as const, held };
    // A field for going somewhere keeps no choice.
    if ((earlierUrls.get(field) ?? location.href) !== location.href) verdict = 'holds';
  }
  // Over a hidden select, Backspace may turn a chip back into text instead of removing it.
  const remover = (select && removerOf(field, leftOver)) ?? (wanted.length ? undefined : clearButtonOf(field));
  return { shown, verdict, isRenamed: isExact.includes(false), held, chips: chips.length, remover };
}
