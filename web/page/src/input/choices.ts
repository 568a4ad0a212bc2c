// Judges whether a list or dropdown has taken the options that were chosen in it.
import type { Verdict } from '../../../protocol';
import { textsInFace } from './faces';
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

/** What each face showed before the fill. */
const earlierTexts = new WeakMap<Element, Set<string>>();

const typedIn = (field: Element) => (field instanceof HTMLInputElement ? field.value : '');

export function rememberFace(field: Element): void {
  const texts = [typedIn(field), ...textsInFace(field, new Set()).map(({ text }) => text)];
  earlierTexts.set(field, new Set(texts.map(fold)));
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

/** `labels` are those of the options that were chosen for `wanted`. A face may show them shorter or longer. */
export function judgeDropdown(field: Element, wanted: string[], labels: string[], exclusive: boolean) {
  const seen = seenIn(field);
  const face = textsInFace(field, seen.options);
  const typed = typedIn(field);
  const texts = face.map(({ text }) => text);
  const shown = [...texts, typed].filter(Boolean).join(', ');
  const withParts = (some: string[]) =>
    some
      .flatMap((text) => [text, ...text.split(',')])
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

  const held = wanted.map((text) => drawn.includes(fold(text)));
  const isExact = labels.map((label) => all.includes(fold(label)));
  const isShown = labels.map(
    (label, n) => isExact[n] || held[n] || fresh.some((text) => hasWords(text, label) || hasWords(label, text)),
  );
  const options = [...seen.options].filter((option) => option.isConnected && hasState(option));
  const selected = selectedAmong(options).map((option) => fold(labelOf(option)));
  const chips = face.filter(({ isChip }) => isChip).map(({ text }) => fold(text));
  const isLeftOver = (chip: string) => earlier.has(chip) && !ours.some((our) => hasWords(our, chip));

  const judge = (): Verdict => {
    // An emptied field may show a placeholder, but not what it showed before.
    if (!wanted.length) return typed || texts.some((text) => earlier.has(fold(text))) ? 'lacks' : 'holds';
    if (!isShown.includes(false)) return exclusive && chips.some(isLeftOver) ? 'holdsMore' : 'holds';
    const showsOther = all.some(isOtherOption);
    const areSelected = labels.every((label) => selected.includes(fold(label)));
    if (areSelected && (allowsSeveral(options) || !showsOther)) return 'holds';
    // A face may show a code or a count instead of the labels.
    const isSummary = fresh.some((text) => labels.length === 1 || /\d/.test(text));
    if (isSummary && !showsOther) return 'holds';
    return showsOther || typed || options.length || isShown.includes(true) ? 'lacks' : 'unknown';
  };
  return { shown, verdict: judge(), isRenamed: isExact.includes(false), held, chips: chips.length };
}
