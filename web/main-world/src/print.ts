/** Repeats a `print()` that the tracker skipped, once the hub has found that no agent caused it. */
export function printAgain(): void {
  print();
}
