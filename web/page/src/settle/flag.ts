/** Records that something happened during an action. Reading it resets it, so the hub is told only once. */
export class Flag {
  isSet = false;

  take(): boolean {
    const { isSet } = this;
    this.isSet = false;
    return isSet;
  }
}
