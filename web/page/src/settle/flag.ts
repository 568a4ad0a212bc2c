/** Something that happened in an action, and that the hub is told once. */
export class Flag {
  isSet = false;

  take(): boolean {
    const { isSet } = this;
    this.isSet = false;
    return isSet;
  }
}
