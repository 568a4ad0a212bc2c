/** Repeats a `print()` that the tracker skipped, once the hub knows that it was the person's. */
export function printAgain(): void {
  print();
}
